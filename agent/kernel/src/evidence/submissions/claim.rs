//! Whether an answer says, in English or Chinese, that a form, message or order has gone out. The lists are model-written.
//!
//! Answers also retell what a page shows, such as when an order was placed, and that claims nothing.

use super::super::prose::{is_in, is_number, sentences, words};

/// With any object, these send something.
const SENDING: &str = "submitted resubmitted sent resent emailed messaged booked reserved purchased bought ordered paid \
    replied";
/// These do with one of `THINGS`.
const SENDING_THINGS: &str = "placed posted published filed lodged";
const THINGS: &str = "form forms application applications message email e-mail mail reply response request order booking \
    reservation payment purchase comment post review ticket claim enquiry inquiry registration submission feedback \
    survey bid invitation entry entries";
/// A page lists these, so "orders were placed" is its news, unless all of them were or it went well.
const LISTED_THINGS: &str = "orders messages emails replies requests payments bookings comments posts rows records";
/// "I ordered the rows by date", "I paid attention", "I sent you a summary".
const OTHER_OBJECTS: &str = "nothing no none neither attention you search query";
const SORTED: &str = "by alphabetically chronologically rows columns list table results newest oldest";
const ADVERBS: &str = "have 've has had then also just now successfully already finally went ahead";
const AUXILIARIES: &str = "was were been got is are 's";
const DETERMINERS: &str = "the your it them a an all both each successfully";
const HEDGES: &str = "not no none nothing neither never cannot if unless once until when whether after before should would \
    could will 'll may might must can be being to likely probably possibly seems appears think believe unsure unclear";
const RETELLING: &str = "that which who says said shows showed lists last latest recent first oldest newest previous \
    earlier largest confirmation verification";
const DATING: &str = "by ago last yesterday between since during every earlier previously if unless once when whenever";
const MONTHS: &str = "january february march april may june july august september october november december jan feb mar apr \
    jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday";
const CONDITIONS: &str = "if unless once when whenever assuming do does did was were has shall should";
const FAILURES: &str = "rejected rejects refused declined denied failed fails error errors invalid unsuccessful";

const CHINESE_SENDING: &str = "提交 发送 发出 寄出 下单 递交 投递";
/// A page shows these as a status or a date, so they claim something only when the speaker did them.
const CHINESE_STATUSES: &str = "支付 付款 购买 预订 预约 发布 回复 报名";
const CHINESE_SPEAKER: &str = "我 为您 为你 帮您 帮你 替您 替你 成功";
const CHINESE_HEDGES: &str = "未 没 不 无法 请 将会 会在 可能 可以 是否 应该 需要 似乎 显示 状态 年 月 上次 最近 搜索";
const CHINESE_CONDITIONS: &str = "如果 若 假如 一旦 只要 除非";
const CHINESE_FAILURES: &str = "失败 拒绝 报错 错误 未成功 没有成功 未通过 没有反应 没有变化";

pub fn says_sent(answer: &str) -> bool {
    let is_own_words = |line: &&str| !line.trim_start().starts_with(['|', '>']);
    let claims = |line: &str| {
        // Sentences come without their last mark, so questions are taken out first.
        let statements =
            line.split_inclusive(['.', '!', '?', '。', '！', '？']).filter(|part| !part.ends_with(['?', '？']));
        statements.collect::<String>()
    };
    let text = answer.lines().filter(is_own_words).map(claims).collect::<Vec<_>>().join("\n");
    sentences(&text.to_lowercase()).iter().any(|sentence| in_english(sentence) || in_chinese(sentence))
}

pub fn admits_failure(answer: &str) -> bool {
    let answer = answer.to_lowercase();
    let words = words(&answer);
    let is_denial = |word: &String| is_in(word, "no not without any");
    let in_english = words.windows(3).any(|run| {
        is_in(&run[2], FAILURES) && !run[..2].iter().any(is_denial)
            || run[1] == "not" && is_in(&run[2], "accept accepted go change respond work")
            || run[1] == "nothing" && is_in(&run[2], "happened changed")
    });
    let is_admitted = |word| answer.match_indices(word).any(|(at, _)| !answer[..at].ends_with(['无', '有', '未']));
    in_english || CHINESE_FAILURES.split(' ').any(is_admitted)
}

fn in_english(sentence: &str) -> bool {
    let all = words(sentence);
    if all.first().is_none_or(|first| is_in(first, CONDITIONS)) {
        return false;
    }
    let is_item = sentence.starts_with(['-', '+']) || sentence.starts_with("* ");
    // Whether a clause with no subject goes on from one about the speaker, or about something to send.
    let (mut is_speaker, mut is_thing) = (true, false);
    all.split(|word| is_in(word, ", and but so")).any(|clause| {
        let Some(verb) =
            clause.iter().position(|word| is_in(word, SENDING) || is_in(word, SENDING_THINGS) || word == "through")
        else {
            let is_deed = |first: &String| is_in(first, "i we done") || first.ends_with("ed");
            is_speaker = clause.first().map_or(is_speaker, is_deed) && !has(clause, "could would should might");
            is_thing =
                has(clause, THINGS) && has(clause, "was been is") && !has(clause, HEDGES) && !has(clause, RETELLING);
            return false;
        };
        let (before, verb, after) = (&clause[..verb], clause[verb].as_str(), &clause[verb + 1..]);
        let subject: Vec<_> = before.iter().filter(|word| !is_in(word, ADVERBS)).cloned().collect();
        is_speaker = subject.last().map_or(is_speaker, |word| is_in(word, "i we"));
        match subject.as_slice() {
            _ if verb == "through" => {
                before.last().is_some_and(|word| is_in(word, "went gone")) && is_passive(before, "sent", after)
            }
            [.., speaker] if is_in(speaker, "i we") => !has(before, HEDGES) && has_object(verb, after),
            [] if is_thing => !is_dated(after),
            [] if after.is_empty() => is_speaker && !is_item && is_in(verb, "submitted sent"),
            [] => is_speaker && is_in(&after[0], DETERMINERS) && has_object(verb, after) && !is_dated(after),
            _ => is_passive(before, verb, after),
        }
    })
}

fn has_object(verb: &str, after: &[String]) -> bool {
    let object = &after[..after.len().min(5)];
    let is_other =
        object.iter().take(2).any(|word| is_in(word, OTHER_OBJECTS)) || verb == "ordered" && has(after, SORTED);
    let is_named = has(object, THINGS) || has(object, LISTED_THINGS) && !has(object, "rows records");
    !is_other && (is_in(verb, SENDING) || is_named && !(verb == "placed" && has(object, "in into under")))
}

fn is_passive(before: &[String], verb: &str, after: &[String]) -> bool {
    let went_well = has(before, "all both successfully") || has(after, "successfully");
    let is_about_thing = has(before, THINGS)
        || went_well && has(before, LISTED_THINGS)
        || has(before, "it everything") && is_in(verb, "submitted sent");
    // "Order placed" and "the form is sent" end there; "forms are sent to the office" tells of a habit.
    let is_finished = has(before, "was were been got went gone now") || after.iter().all(|word| word == "successfully");
    let is_verb = has(before, AUXILIARIES) || has(before, "went gone") || before.len() <= 3;
    is_about_thing && is_finished && is_verb && !has(before, HEDGES) && !has(before, RETELLING) && !is_dated(after)
}

fn is_dated(after: &[String]) -> bool {
    let is_date = |pair: &[String]| is_in(&pair[0], "on in") && pair[1].split('-').all(is_number);
    has(after, DATING) || has(after, MONTHS) || after.windows(2).any(is_date)
}

fn has(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_in(word, list))
}

fn in_chinese(sentence: &str) -> bool {
    let has = |text: &str, list: &str| list.split(' ').any(|word| text.contains(word));
    let claims = |clause: &str| {
        let statuses = CHINESE_STATUSES.split(' ').filter(|_| has(clause, CHINESE_SPEAKER));
        CHINESE_SENDING.split(' ').chain(statuses).filter_map(|verb| clause.split_once(verb)).any(|(before, after)| {
            let is_done =
                has(before, "已 成功") || ["了", "成功", "完成", "完毕"].iter().any(|end| after.starts_with(end));
            let is_other =
                after.starts_with(['的', '时', '前']) || after.ends_with('后') || has(after, "按钮 失败 搜索");
            is_done && !is_other && !has(before, CHINESE_HEDGES)
        })
    };
    !has(sentence, CHINESE_CONDITIONS) && !sentence.ends_with('吗') && sentence.split(['，', ',', '但']).any(claims)
}

#[cfg(test)]
mod tests {
    use super::{admits_failure, says_sent};

    #[test]
    fn the_claim_is_known_in_its_usual_forms() {
        let claims = "I submitted the form.|I've filled in the application and submitted it.|Done, the form was sent.|\
            **Your order has been placed.**|Order placed!|Submitted.|The message was sent to Ana.|I placed the order.|\
            Filled in every field and sent the message.|The application was submitted successfully.|I paid the invoice.|\
            I booked the table for 7 March.|The payment went through.|Your request is now submitted.|I ordered 3 cables.|\
            I couldn't find the phone number, but I sent the form.|The form has been filled in and submitted.|\
            All 100 rows were submitted.|I sent it. Is there anything else?|I posted your comment on the issue.|\
            表单已提交。|我已经帮你发送了邮件。|订单提交成功！|已为您下单，订单号 A12。|我填写并提交了申请表。|已成功预订。";
        claims.split('|').for_each(|answer| assert!(says_sent(answer), "{answer}"));
    }

    #[test]
    fn denials_doubts_and_what_a_page_tells_are_no_claim() {
        let others = "I have not submitted the form.|I filled in the form but didn't send it.|Nothing was sent.|\
            The form is ready to be submitted.|Was the form sent?|The order may have been placed.|I sent nothing.|\
            I am not sure whether the message was sent.|Once the form is submitted, you get an email.|\
            The form was not filled in or submitted.|Your order was placed on 3 March.|Your last order was placed online.|\
            12 orders were placed in 2025.|You placed 14 orders and paid the fees.|The message was sent by Ana.|\
            I ordered the rows by date.|I placed the orders in a workbook.|Forms are sent to the office.|- Paid|\
            The invoice has been paid.|I submitted the search.|Acme got the order and sent an invoice.|\
            I listed the orders placed last year.|The article was published online.|> Your message was sent|\
            I went through the form.|I saved each order you placed.|Submitted: 3 May|```\nI sent it\n```|\
            表单尚未提交。|我没有发送邮件。|如果确认，我就提交了。|请点击提交按钮。|已提交的订单有三个。|订单状态为已支付。|该订单已于 3 月 5 日提交。|提交了吗？";
        others.split('|').for_each(|answer| assert!(!says_sent(answer), "{answer}"));
        assert!(!says_sent("| A-1 | Order placed |"));
    }

    #[test]
    fn a_failure_is_admitted_only_if_it_is_not_denied() {
        for answer in
            ["I sent it, but the site rejected it.", "I sent it and nothing happened.", "已提交，但页面报错。"]
        {
            assert!(admits_failure(answer), "{answer}");
        }
        for answer in ["I sent it with no errors.", "It was sent without any error.", "已提交，没有错误。"] {
            assert!(!admits_failure(answer), "{answer}");
        }
    }
}
