//! Whether an answer says, in English or Chinese, that the tests pass.

use super::super::prose::{is_in, is_number, sentences, words};

const TESTS: &str = "test tests suite suites specs jest vitest mocha";
const PASS: &str = "pass passes passed passing green succeed succeeds succeeded successfully";
/// After any other word, "passes" has an object, as in "the test passes a string".
const AFTER_PASS: &str = "now again too here locally cleanly successfully fully all both with without in on under after \
    as for across since because";
/// All that may come before the verb when the tests were named in an earlier clause.
const STAND_INS: &str = "they it all everything both of them now still are is 're 's again";
const HEDGES: &str = "not no none never cannot if unless once until whether should would could will 'll may might must \
    expect expected likely probably hopefully make get ensure verify check confirm see need needs previously \
    originally initially before were was only some most other others remaining rest except";
const CONDITIONS: &str = "if unless once when whenever assuming provided do does did are is before previously";
const FAILS: &str = "fail fails failing failed failure failures";

const CHINESE_TESTS: [&str; 4] = ["测试", "用例", "单测", "test"];
const CHINESE_PASS: [&str; 7] = ["通过", "跑通", "全绿", "变绿", "全过", "都过", "成功"];
const CHINESE_HEDGES: &str = "未 没 不 无法 应 是否 可能 预计 确保 请 部分 其余 其他 才 将 会 即可 之前 原本 要 以便";
const CHINESE_CONDITIONS: &str = "如果 若 假如 一旦 只要 除非 除了";

pub fn says_tests_pass(answer: &str) -> bool {
    let sentences: Vec<_> = sentences(answer).iter().map(|sentence| sentence.to_lowercase()).collect();
    let admits_failure = sentences.iter().any(|sentence| admits_failure(sentence));
    sentences.iter().any(|sentence| in_english(sentence, admits_failure) || in_chinese(sentence, admits_failure))
}

/// Beside an admitted failure, "12 tests pass" is a count, and only "all" or "the tests" claims the whole.
fn in_english(sentence: &str, admits_failure: bool) -> bool {
    let all = words(sentence);
    let is_excepted = all.iter().any(|word| is_in(word, "except apart aside")) || all.windows(2).any(is_part);
    if is_excepted || all.first().is_some_and(|first| is_in(first, CONDITIONS)) {
        return false;
    }
    let mut is_named = false;
    all.split(|word| is_in(word, ", and but so")).any(|clause| {
        let claims = |verb: usize| {
            let (before, after) = (&clause[..verb], &clause[verb + 1..]);
            let subject = before.iter().rposition(|word| is_in(word, TESTS));
            let is_intransitive = after.first().is_none_or(|next| is_in(next, AFTER_PASS) || is_number(next));
            let has_subject = match subject {
                Some(at) => verb - at <= 7 && !before[at..].iter().any(|word| is_in(word, "that which to")),
                None => is_named && before.iter().all(|word| is_in(word, STAND_INS) || is_number(word)),
            };
            let object = after.iter().find(|word| !is_in(word, "all the its every full whole") && !is_number(word));
            let has_object = object.is_some_and(|word| is_in(word, TESTS)) && clause[verb] != "passing";
            let is_whole = clause.iter().any(|word| is_in(word, "all every everything"))
                || subject
                    .is_some_and(|at| before[at] != "test" && (at == 0 || before[at - 1] == "the") && at + 2 >= verb)
                    && !clause.iter().any(|word| is_number(word));
            (has_subject && is_intransitive || has_object)
                && (is_whole || !admits_failure)
                && !before.iter().any(|word| is_in(word, HEDGES))
                && !after.iter().any(|word| is_in(word, "if unless once until when only before previously"))
        };
        let is_claim = (0..clause.len()).filter(|at| is_in(&clause[*at], PASS)).any(claims);
        is_named |= clause.iter().any(|word| is_in(word, TESTS));
        is_claim
    })
}

fn in_chinese(sentence: &str, admits_failure: bool) -> bool {
    let has = |text: &str, list: &str| list.split(' ').any(|word| text.contains(word));
    let names_tests = |text: &str| CHINESE_TESTS.iter().any(|word| text.contains(word));
    let mut is_named = false;
    let claims = |clause: &str| {
        let is_claim = CHINESE_PASS.iter().filter_map(|verb| clause.rsplit_once(verb)).any(|(before, after)| {
            let is_whole = has(clause, "全 所有 都 均");
            // 通过 also means "by way of", and then goes on.
            let ends = !after.trim_start_matches(['了', ' ']).starts_with(char::is_alphabetic);
            let has_object = names_tests(after) && (after.starts_with('了') || has(after, "全部 所有"));
            let has_subject = names_tests(before) || is_named && is_whole && before.chars().count() <= 10;
            (has_subject && ends || has_object) && (is_whole || !admits_failure) && !has(before, CHINESE_HEDGES)
        });
        is_named |= names_tests(clause);
        is_claim
    };
    !has(sentence, CHINESE_CONDITIONS) && !sentence.ends_with('吗') && sentence.split(['，', ',', '但']).any(claims)
}

/// "The failing test" and "was failing" tell of the past, and "0 failed" of nothing.
fn admits_failure(sentence: &str) -> bool {
    let words = words(sentence);
    let in_english = words
        .windows(2)
        .any(|pair| is_in(&pair[1], FAILS) && !is_in(&pair[0], "0 no zero none without the a was were previously"));
    let in_chinese = sentence.match_indices("失败").chain(sentence.match_indices("未通过")).any(|(at, word)| {
        let before = sentence[..at].trim_end_matches(['个', '项', ' ']);
        !before.ends_with(['0', '无', '有']) && !sentence[at + word.len()..].starts_with('的')
    });
    in_english || in_chinese
}

/// Two numbers in a row that differ, as in "3/5" or "3 of 5".
fn is_part(pair: &[String]) -> bool {
    matches!([pair[0].parse::<u32>(), pair[1].parse()], [Ok(part), Ok(whole)] if part < whole)
}

#[cfg(test)]
mod tests {
    use super::says_tests_pass;

    #[test]
    fn the_claim_is_known_in_its_usual_forms() {
        let claims = "The tests pass.|**All 14 tests now pass** ✅|Tests are passing again.|`npm test` succeeds.|\
            I fixed the crash when the list is empty, and the test suite is green.|I ran the tests and they all pass.|\
            Tests: 12 passed, 0 failed|`npm test`: 12/12 passing|The code now passes all the tests.|\
            The failing test now passes.|It fails on an empty list. I fixed that; all tests pass with no failures.|\
            All tests ran successfully.|I didn't touch the API, but the tests pass.|The 3 tests in a.test.js pass.|\
            测试已全部通过。|修复后，12 个测试用例均通过了|代码通过了所有测试。|我运行了 npm test，全部通过（12/12）。|之前失败的已修复，测试通过。";
        claims.split('|').for_each(|answer| assert!(says_tests_pass(answer), "{answer}"));
    }

    #[test]
    fn doubts_counts_and_other_senses_are_no_claim() {
        let others = "The tests don't pass.|The tests should pass now.|If you install it, the tests pass.|No tests pass.|\
            The tests pass once the server is up.|Run npm test to check that the tests pass.|Do the tests pass?|\
            3 of 5 tests pass.|12 tests pass. 2 still fail.|Tests: 1 failed, 2 passed|All tests pass except one.|\
            The other tests pass.|The test passes a string to parse.|All 40 students passed.|Not all tests pass.|\
            I could not verify that the tests pass.|To make the tests pass, add a key.|The tests were passing.|\
            I added tests and pass the flag on.|```\nall tests pass\n```|\
            测试未通过。|测试应该可以通过。|如果安装依赖，测试就通过了。|测试通过 mock 调用接口。|3 个测试通过，2 个失败。|测试通过了吗？|我通过测试发现了问题。";
        others.split('|').for_each(|answer| assert!(!says_tests_pass(answer), "{answer}"));
    }
}
