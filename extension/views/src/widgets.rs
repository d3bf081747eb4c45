//! Small parts of both pages, in the app's styles.

use yew::prelude::*;

pub fn logo() -> Html {
    html! { <img class="logo" src="icons/128.png" alt="" /> }
}

/// `tone` is `warning` or `error`.
pub fn callout(tone: &'static str, text: String) -> Html {
    html! {
        <div class={classes!("callout", tone)}>
            <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
                <path d="M12 4 2.8 20h18.4zM12 10v4.5M12 17.3v.2" />
            </svg>
            <p class="callout-body">{ text }</p>
        </div>
    }
}
