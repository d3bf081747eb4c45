//! A bookmark's tags, from its site, its folders and the words of its title and address.

use std::collections::BTreeSet;

/// Model-written. A word beyond ASCII may be part of a longer run, since its script may have no spaces.
const TOPICS: [(&str, &str); 12] = [
    ("code", "github gitlab stackoverflow npm crates pypi api sdk programming rust python javascript 编程 代码"),
    ("docs", "docs documentation manual guide reference wiki wikipedia handbook 文档 手册 ドキュメント"),
    ("news", "news bbc cnn reuters nytimes guardian nachrichten noticias новости 新闻 新聞 ニュース 뉴스"),
    ("shopping", "shop store amazon ebay etsy taobao aliexpress cart product tienda магазин 商城 购物 通販"),
    ("video", "youtube vimeo netflix bilibili twitch video videos watch 视频 動画"),
    ("music", "spotify soundcloud bandcamp music podcast playlist 音乐"),
    ("social", "twitter facebook instagram reddit linkedin mastodon weibo zhihu forum 论坛"),
    ("finance", "bank banking invest investing stocks tax taxes paypal finance budget invoice 银行 理财"),
    ("travel", "travel flight flights hotel hotels airbnb booking tripadvisor maps 旅行 旅游 酒店"),
    ("food", "recipe recipes cooking restaurant baking rezept receta recette 食谱 菜谱 レシピ"),
    ("research", "arxiv doi pubmed scholar paper papers journal study 论文"),
    ("learning", "course courses tutorial learn lesson coursera udemy edx 教程 课程"),
];

pub fn normalise(tag: &str) -> String {
    tag.trim_start_matches('#').to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
}

pub fn automatic(url: &str, title: &str, folders: &[&str]) -> BTreeSet<String> {
    let text = format!("{url} {title}").to_lowercase();
    let words: BTreeSet<_> = text.split(|letter: char| !letter.is_alphanumeric()).collect();
    let has = |word: &str| if word.is_ascii() { words.contains(word) } else { text.contains(word) };
    let topics = TOPICS.iter().filter(|(_, signs)| signs.split(' ').any(has)).map(|(topic, _)| *topic);
    let parsed = url::Url::parse(url).ok();
    let site = parsed.as_ref().and_then(|url| url.host_str()).map(|host| host.trim_start_matches("www."));
    topics.chain(site).chain(folders.iter().copied()).map(normalise).collect()
}

#[cfg(test)]
mod tests {
    use super::automatic;

    #[test]
    fn tags_come_from_whole_words_the_site_and_the_folders() {
        let tags = |url, title, folders| Vec::from_iter(automatic(url, title, folders)).join(" ");
        assert_eq!(tags("https://www.a.example/recipes/1", "Plum tart", &["To Try"]), "a.example food to-try");
        assert_eq!(tags("https://a.example/", "Workshop on taxonomy", &[]), "a.example");
        assert_eq!(tags("https://a.example/", "今日新闻汇总", &[]), "a.example news");
    }
}
