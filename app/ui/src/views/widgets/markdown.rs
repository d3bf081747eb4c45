//! Rendered Markdown and code.

use yew::prelude::*;

use crate::{
    actions,
    browser::dom,
    logic::{
        highlight::{Token, highlight},
        markdown::{self, Block},
        paths,
    },
};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: String,
    /// Where its links to files start from.
    #[prop_or_default]
    pub directory: String,
}

#[component]
pub fn Markdown(props: &Props) -> Html {
    prose(markdown::blocks(&props.text), props.directory.clone())
}

pub fn prose(blocks: Vec<Block>, directory: String) -> Html {
    let onclick = move |event: MouseEvent| {
        if let Some(link) = dom::around(&event, "[data-file]").and_then(|link| link.get_attribute("data-file")) {
            actions::files::preview(paths::resolve(&directory, &link));
        } else if dom::around(&event, "[data-copy]").is_some() {
            let code = dom::around(&event, ".code").and_then(|block| block.last_element_child()?.text_content());
            actions::copy(code.unwrap_or_default());
        }
    };
    // Keyed, because Yew pairs unkeyed children from the end and would draw every block again.
    let view = |(index, block)| html! { <BlockView key={index} {block} /> };
    html! { <div class="prose" {onclick}>{ for blocks.into_iter().enumerate().map(view) }</div> }
}

#[derive(PartialEq, Properties)]
struct BlockProps {
    block: Block,
}

#[component]
fn BlockView(props: &BlockProps) -> Html {
    Html::from_html_unchecked(props.block.html().into())
}

/// `label` is a language or a file extension.
pub fn code(label: &str, text: &str) -> Html {
    html! { <Code label={label.to_string()} text={text.to_string()} /> }
}

#[derive(PartialEq, Properties)]
struct CodeProps {
    label: String,
    text: String,
}

#[component]
fn Code(CodeProps { label, text }: &CodeProps) -> Html {
    let piece = |(token, text): (Token, &str)| html! { <span class={token.class()}>{ text }</span> };
    html! { <pre class="source" tabindex="0">{ for highlight(label, text).into_iter().map(piece) }</pre> }
}
