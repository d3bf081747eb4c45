//! Builds a [`Page`] from HTML, much as a browser with no style sheet would.

use deskhand_page::{Frame, Id, Node, Page, Rect};
use scraper::{ElementRef, Html};

const URL: &str = "https://shop.example/page";
const LINE: f32 = 20.0;
const SKIPPED: [&str; 5] = ["head", "script", "style", "noscript", "template"];
const BLOCKS: &str = "address article aside blockquote body caption center dd details dialog div dl dt fieldset \
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre search \
    section summary table tbody td tfoot th thead tr ul";

/// Each visible block is 20 px below the one before. An `iframe` holds its `srcdoc`.
pub fn page(html: &str) -> Page {
    let mut page = Page::default();
    page.viewport = Rect { x: 0.0, y: 0.0, width: 1280.0, height: 720.0 };
    add_document(&mut page, html, None);
    for element in Html::parse_document(html).root_element().descendent_elements() {
        if let Some((name, content)) = element.attr("property").or(element.attr("name")).zip(element.attr("content")) {
            page.head.metas.push((name.to_lowercase(), content.into()));
        } else if element.attr("type") == Some("application/ld+json") {
            page.head.json_ld.push(element.text().collect());
        }
    }
    for id in (1..page.nodes.len()).rev() {
        let (parent, end) = (page.nodes[id].parent.unwrap(), page.nodes[id].end);
        page.nodes[parent].end = page.nodes[parent].end.max(end);
        if let (Some(inner), Some(outer)) = (page.nodes[id].bounds, &mut page.nodes[parent].bounds) {
            outer.height = outer.height.max(inner.y + inner.height - outer.y);
        }
    }
    page.height = (page.height + LINE).max(page.viewport.height);
    page
}

/// What a node takes from its parent.
#[derive(Clone, Copy)]
struct Inherited {
    parent: Id,
    has_box: bool,
    is_visible: bool,
    has_pointer_cursor: bool,
}

fn add_document(page: &mut Page, html: &str, holder: Option<Id>) {
    let parsed = Html::parse_document(html);
    let title = parsed.root_element().descendent_elements().find(|element| element.value().name() == "title");
    let (frame, document) = (page.frames.len(), page.nodes.len());
    page.frames.push(Frame {
        id: format!("frame{frame}"),
        url: URL.into(),
        base_url: URL.into(),
        title: title.map(|title| title.text().collect()).unwrap_or_default(),
        document,
        ..Frame::default()
    });
    let top = Inherited { parent: document, has_box: true, is_visible: true, has_pointer_cursor: false };
    add(page, Node { tag: "#document".into(), parent: holder, frame, is_block: true, ..Node::default() }, top);
    let mut pending = vec![(*parsed.root_element(), top)];
    while let Some((source, mut state)) = pending.pop() {
        let mut node = match (ElementRef::wrap(source), source.value().as_text()) {
            (Some(element), _) if !SKIPPED.contains(&element.value().name()) => element_node(element, &mut state),
            (_, Some(text)) => Node { tag: "#text".into(), text: text.to_string(), ..Node::default() },
            _ => continue,
        };
        (node.parent, node.frame) = (Some(state.parent), frame);
        let parent = &page.nodes[state.parent];
        let is_folded = parent.tag == "details" && parent.attribute("open").is_none() && node.tag != "summary";
        state.has_box &= !is_folded && parent.tag != "select";
        state.parent = add(page, node, state);
        let node = &page.nodes[state.parent];
        if let Some(inner) = node.attribute("srcdoc").filter(|_| node.is_visible).map(String::from) {
            add_document(page, &inner, Some(state.parent));
        } else if !node.is(&["textarea", "iframe"]) {
            pending.extend(source.children().rev().map(|child| (child, state)));
        }
    }
}

fn add(page: &mut Page, mut node: Node, state: Inherited) -> Id {
    let id = page.nodes.len();
    (node.end, node.backend) = (id + 1, id as u32 + 1);
    node.is_block &= state.has_box;
    if state.has_box {
        if node.is_block && !node.is(&["#document", "html", "body"]) {
            page.height += LINE;
        }
        let width = if node.is_block { page.viewport.width } else { 100.0 };
        node.bounds = Some(Rect { x: 0.0, y: page.height, width, height: LINE });
        (node.is_visible, node.has_pointer_cursor) = (state.is_visible, state.has_pointer_cursor);
    }
    page.nodes.push(node);
    id
}

fn element_node(element: ElementRef, state: &mut Inherited) -> Node {
    let mut node = Node {
        tag: element.value().name().to_ascii_lowercase(),
        attributes: element.value().attrs().map(|(name, value)| (name.into(), value.into())).collect(),
        ..Node::default()
    };
    let has = |name| element.attr(name).is_some();
    let style = element.attr("style").unwrap_or_default().replace(' ', "");
    let styled = |name: &str| style.split(';').find_map(|rule| rule.strip_prefix(name)?.strip_prefix(':'));
    let is_closed = node.tag == "dialog" && !has("open");
    state.has_box &= !(has("hidden") || styled("display") == Some("none") || node.has("type", "hidden") || is_closed);
    state.is_visible = styled("visibility").map_or(state.is_visible, |value| value == "visible");
    let is_link = node.tag == "a" && has("href");
    state.has_pointer_cursor = styled("cursor").map_or(state.has_pointer_cursor || is_link, |value| value == "pointer");
    let is_block_by_tag = BLOCKS.split(' ').any(|tag| tag == node.tag);
    node.is_block = styled("display").map_or(is_block_by_tag, |value| !value.starts_with("inline"));
    node.has_listener = has("onclick") || is_link;
    node.is_checked = has("checked") || has("selected") || is_default_option(element);
    node.value = match node.tag.as_str() {
        "input" => element.attr("value").unwrap_or_default().into(),
        "textarea" => element.text().collect(),
        _ => String::new(),
    };
    if node.is_password() {
        node.attributes.retain(|(name, _)| name != "value");
        node.value = if node.value.is_empty() { "" } else { "•" }.into();
    }
    node
}

/// The first option of a drop-down list in which none is marked.
fn is_default_option(element: ElementRef) -> bool {
    let is_option = |element: &ElementRef| element.value().name() == "option";
    if !is_option(&element) {
        return false;
    }
    let select = element.ancestors().filter_map(ElementRef::wrap).find(|it| it.value().name() == "select");
    select.is_some_and(|select| {
        let options = || select.descendent_elements().filter(is_option);
        select.attr("multiple").is_none()
            && options().next() == Some(element)
            && options().all(|option| option.attr("selected").is_none())
    })
}
