//! Picks out what surrounds a page's content. It takes away only what it has evidence against, so that pages which
//! are not articles come through whole. The word lists are model-written.

use std::collections::HashMap;
use std::ops::Range;

use super::survey::{Size, Survey, is_element};
use super::words::{is_among, names};
use crate::{Id, Node};

const CONSENT: &str = "cookie cookies consent gdpr cmp onetrust didomi cookiebot cookiebanner cookieconsent";
const COOKIES: [&str; 9] =
    ["cookie", "куки", "çerez", "쿠키", "クッキー", "ciasteczk", "eväste", "kakor", "ملفات تعريف"];
const ADVERTS: &str = "ad ads advert adverts advertisement advertising adsbygoogle adslot dfp outbrain taboola";
const SIGN_UPS: &str = "newsletter subscribe";
const LINK_BOXES: &str = "nav navbar navigation navbox menu breadcrumb breadcrumbs toc sidebar related recommended \
    recommendations trending popular promo share sharing social skip editsection";
const TEASERS: &str = "most read|most popular|most viewed|most shared|trending|popular|related|recommended|read more|\
    read next|more from|more stories|top stories|latest news|you may also|you might also|meistgelesen|les plus lus|\
    lo más leído|热门|相关阅读|相关新闻|推荐阅读|阅读排行";
const HEADERS: &str = "header masthead topbar";
const FOOTERS: &str = "footer colophon";
/// A class that starts so describes the element or its topic, as in `has-sidebar` and `tag-advertising`.
const QUALIFIERS: &str = "has with without no is tag category";
/// The core holds this share of the text.
const CORE_SHARE: f32 = 0.8;
const MAX_MENU_ITEM_LETTERS: u32 = 24;
const MAX_NOTICE_LETTERS: u32 = 3000;
const MAX_ADVERT_LETTERS: u32 = 400;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reason {
    Navigation,
    Consent,
    Advert,
    LinkBox,
    Frame,
    Links,
}

/// For each node, whether it is clutter or within some.
pub fn clutter(survey: &Survey) -> Vec<bool> {
    let mut is_clutter = vec![false; survey.page.nodes.len()];
    if is_clutter.is_empty() {
        return is_clutter;
    }
    mark(survey, &mut is_clutter, |id| by_name(survey, id));
    let core = Core::of(survey, &is_clutter);
    mark(survey, &mut is_clutter, |id| core.by_place(survey, id));
    is_clutter
}

fn mark(survey: &Survey, is_clutter: &mut [bool], judge: impl Fn(Id) -> Option<Reason>) {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(node) = survey.page.nodes.get(at) {
        let size = survey.size(at);
        if is_clutter[at] || !survey.shows(at) || node.is(&["pre", "code"]) || is_of_data_table(survey, at) {
            at = node.end;
            continue;
        }
        let may_go = is_element(node) && size.landmarks == 0 && !node.is(&["#document", "html", "body"]);
        let reason = if may_go { judge(at) } else { None };
        found.extend(reason.map(|reason| (at, reason)));
        at = if reason.is_some() { node.end } else { at + 1 };
    }
    let mut sums = HashMap::<Reason, (u32, u32)>::new();
    for (id, reason) in &found {
        let (text, prose) = sums.entry(*reason).or_default();
        (*text, *prose) = (*text + survey.size(*id).text, *prose + survey.size(*id).prose());
    }
    let kept = kept_before(survey, is_clutter, |size| size.text as f32)[is_clutter.len()];
    let rest = kept - sums.values().map(|(text, _)| *text as f32).sum::<f32>();
    for (id, reason) in found {
        // What would leave little behind is the content: small ads, a list of links, an unclosed `nav`.
        let (text, prose) = sums[&reason];
        let is_content = match reason {
            Reason::Consent => false,
            Reason::Navigation | Reason::Frame => prose > 500 && prose as f32 > rest * 3.0,
            Reason::Advert => text as f32 > rest,
            Reason::LinkBox | Reason::Links => rest < 200.0 && text as f32 > rest * 2.0,
        };
        is_clutter[survey.page.subtree(id)].fill(!is_content);
    }
}

/// A link in a table with a header is data, whatever it is called.
fn is_of_data_table(survey: &Survey, id: Id) -> bool {
    let node = &survey.page.nodes[id];
    node.tag == "tbody" && node.parent.is_some_and(|table| has_head(survey, table))
}

fn has_head(survey: &Survey, table: Id) -> bool {
    survey.elements_in(table).take(3).any(|part| survey.page.nodes[part].tag == "thead")
}

fn words(node: &Node) -> Vec<String> {
    let is_own = |name: &Vec<String>| name.first().is_some_and(|first| !is_among(first, QUALIFIERS));
    names(node).filter(is_own).flatten().collect()
}

/// What is clutter wherever it stands.
fn by_name(survey: &Survey, id: Id) -> Option<Reason> {
    let (node, size) = (&survey.page.nodes[id], survey.size(id));
    if matches!(node.role(), "navigation" | "menubar" | "banner" | "contentinfo") {
        return Some(Reason::Navigation);
    }
    if !node.is_block && size.blocks == 0 && size.links == 0 || node.role() == "heading" || node.tag == "p" {
        return None;
    }
    let words = words(node);
    let is_called = |list| words.iter().any(|word| is_among(word, list));
    if (is_called(CONSENT) || node.is_dialog()) && is_cookie_notice(survey, id) {
        Some(Reason::Consent)
    } else if !node.is_block || size.listings + size.tables > 0 && size.link_density() < 0.6 {
        None
    } else if is_called(ADVERTS) && size.text < MAX_ADVERT_LETTERS {
        Some(Reason::Advert)
    } else if is_called(SIGN_UPS) && size.text < MAX_ADVERT_LETTERS && size.links > 0 {
        Some(Reason::LinkBox)
    } else {
        let is_box = is_called(LINK_BOXES) || matches!(node.role(), "complementary" | "search");
        (is_box && size.link_density() > 0.6).then_some(Reason::LinkBox)
    }
}

fn is_cookie_notice(survey: &Survey, id: Id) -> bool {
    const MAX_NODES: usize = 500;
    let nodes = || survey.page.nodes[survey.page.subtree(id)].iter().take(MAX_NODES);
    let names_cookies = |node: &Node| COOKIES.iter().any(|word| node.text.to_lowercase().contains(word));
    let is_button = |node: &Node| node.role() == "button" || node.has("href", "#");
    // A shop may sell cookies too, but it would not call its own page a notice.
    let is_called_notice = words(&survey.page.nodes[id]).iter().any(|word| {
        is_among(word, "banner notice bar consent popup law message gdpr onetrust cookiebot didomi cmp cookiebanner")
    });
    survey.size(id).text < MAX_NOTICE_LETTERS
        && (is_called_notice || (survey.page.nodes[id].is_dialog() && nodes().any(is_button)))
        && nodes().any(names_cookies)
}

/// A side box that opens with words such as "Most read" is about other pages, even where it has no links.
fn is_teaser_box(survey: &Survey, id: Id) -> bool {
    const MAX_NODES: usize = 20;
    let node = &survey.page.nodes[id];
    let is_side_box = node.tag == "aside"
        || node.role() == "complementary"
        || words(node).iter().any(|word| is_among(word, LINK_BOXES));
    let nodes = survey.page.nodes[survey.page.subtree(id)].iter().take(MAX_NODES);
    let mut texts = nodes.filter(|it| it.tag == "#text" && it.is_visible).map(|it| it.text.trim());
    is_side_box
        && texts.find(|text| !text.is_empty()).is_some_and(|text| {
            // A label, and not a sentence that starts with the same word.
            let label = text.split([':', '：']).next().unwrap_or(text).to_lowercase();
            label.split(' ').count() <= 4 && TEASERS.split('|').any(|start| label.starts_with(start))
        })
}

/// For each node, the weight of the text before it that is not clutter.
fn kept_before(survey: &Survey, is_clutter: &[bool], weigh: fn(Size) -> f32) -> Vec<f32> {
    let weights = (0..is_clutter.len()).map(|id| if is_clutter[id] { 0.0 } else { weigh(survey.size_of(id..id + 1)) });
    let sums = weights.scan(0.0, |sum, weight| {
        *sum += weight;
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

/// The smallest element with the title and most of the text.
struct Core {
    nodes: Range<Id>,
    /// The page itself calls it `main` or an article.
    is_declared: bool,
    is_prose: bool,
    /// The smallest element with most of the text, with or without the title.
    densest: Id,
    title: Option<Id>,
    is_in_article: Vec<bool>,
}

impl Core {
    fn of(survey: &Survey, is_clutter: &[bool]) -> Core {
        let page = survey.page;
        let before = kept_before(survey, is_clutter, |size| size.prose() as f32 + size.linked as f32 / 2.0);
        let share = |id: Id| (before[page.nodes[id].end] - before[id]) / before[page.nodes.len()].max(1.0);
        let shown = || (0..page.nodes.len()).filter(|id| !is_clutter[*id] && survey.shows(*id));
        let main = shown().find(|id| page.nodes[*id].role() == "main" && share(*id) > 0.2);
        let densest = main.or_else(|| shown().rfind(|id| share(*id) >= CORE_SHARE)).unwrap_or(0);
        let titles = || shown().filter(|id| page.nodes[*id].tag == "h1");
        let title = titles().find(|id| page.subtree(densest).contains(id)).or(titles().rfind(|id| *id < densest));
        let holds_title = |id: &Id| main.is_some() || title.is_none_or(|title| page.subtree(*id).contains(&title));
        let core = page.ancestry(densest).find(holds_title).unwrap_or(0);
        let mut is_in_article = Vec::<bool>::with_capacity(page.nodes.len());
        for node in &page.nodes {
            let is_own = node.is(&["article", "blockquote", "figure"]) || node.is_dialog();
            is_in_article.push(is_own || node.parent.is_some_and(|parent| is_in_article[parent]));
        }
        Core {
            nodes: page.subtree(core),
            is_declared: main.is_some() || is_in_article[core],
            is_prose: main.is_some() || (survey.size(densest).link_density() < 0.3 && survey.size(densest).text > 500),
            densest,
            title,
            is_in_article,
        }
    }

    /// What is clutter because it stands around the content.
    fn by_place(&self, survey: &Survey, id: Id) -> Option<Reason> {
        let (node, size) = (&survey.page.nodes[id], survey.size(id));
        let is_outside = node.end <= self.nodes.start || id >= self.nodes.end;
        let is_before_title = self.title.is_some_and(|title| node.end <= title);
        let is_at_edge = !self.is_declared && id > self.nodes.start && {
            let is_last = survey.size_of(node.end.min(self.nodes.end)..self.nodes.end).text == 0;
            is_before_title || is_last || node.parent == Some(self.nodes.start)
        };
        if !node.is_block || self.is_in_article[id] {
            return None;
        }
        if is_teaser_box(survey, id) && (is_outside || node.tag == "aside") {
            return Some(Reason::Frame);
        }
        let is_menu = size.links >= 3 && size.link_density() > 0.7 && size.linked / size.links <= MAX_MENU_ITEM_LETTERS;
        if !is_outside && !is_at_edge {
            let is_side_column = self.is_prose && node.end <= self.densest && size.links >= 10;
            return (is_menu && is_side_column).then_some(Reason::Links);
        }
        // Not `card-footer`, which holds the card's own details.
        let is_called = |list| {
            let is_of_page = |word: &String| is_among(word, list) || is_among(word, "site page global main wrapper");
            is_among(&node.tag, list)
                || names(node).any(|name| name.iter().all(is_of_page) && name.iter().any(|word| is_among(word, list)))
        };
        let is_in_item = node.parent.is_some_and(|parent| parent != self.nodes.start && self.nodes.contains(&parent))
            && !is_before_title
            && size.links < 3;
        let are_filters = node.role() == "complementary" && size.checkboxes >= 8 && size.tables == 0;
        if !is_in_item && (is_called(FOOTERS) || (is_called(HEADERS) && size.link_density() > 0.3)) {
            Some(Reason::Frame)
        } else if is_outside && self.is_prose && (are_filters || (size.links >= 2 && size.link_density() > 0.6)) {
            Some(Reason::Links)
        } else {
            (is_menu && (is_outside || is_before_title)).then_some(Reason::Links)
        }
    }
}
