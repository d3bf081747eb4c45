//! Pages that stand in the place of the one that was asked for. The phrases are model-written.

use crate::{Id, Page};

/// A page with more main text than this has something to read, whatever else is on it.
const WALL_LETTERS: usize = 900;
/// The same where the only sign is a widget or a field, which a short page of any kind may have.
const BARE_LETTERS: usize = 350;
const CHECK_FRAMES: [&str; 4] = ["captcha", "challenges.cloudflare.com", "arkoselabs.com", "geetest.com"];
const CHECKS: &str = "you are human|you are a human|you're human|not a robot|are you a robot|not a bot|unusual traffic|\
    checking your browser|checking if the site connection|security verification|human verification|complete the captcha|\
    solve the captcha|solve the challenge|complete the following challenge|complete the security check|press & hold|\
    enable javascript and cookies|just a moment...|安全验证|人机验证|完成验证|异常流量|环境异常|拖动滑块|ロボットではありません|\
    kein roboter|pas un robot|no soy un robot";
const SIGN_INS: [&str; 8] = ["sign in", "sign-in", "log in", "login", "登录", "ログイン", "anmelden", "iniciar sesión"];
const DEMANDS: [&str; 6] =
    ["sign in to continue", "log in to continue", "sign in to read", "log in to read", "请先登录", "登录后查看"];
const CONSENTS: [&str; 5] = ["before you continue", "accept all", "alle akzeptieren", "tout accepter", "全部接受"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wall {
    /// A captcha or another check for robots.
    Verification,
    SignIn,
    Consent,
}

/// `text` is the page's main text.
pub fn wall(page: &Page, text: &str) -> Option<Wall> {
    let letters = weight(text);
    if letters > WALL_LETTERS {
        return None;
    }
    let title = page.title().to_lowercase();
    let words = format!("{title} {}", text.to_lowercase().replace('’', "'"));
    let is_bare = letters <= BARE_LETTERS;
    let is_check = |frame: &crate::Frame| {
        CHECK_FRAMES.iter().any(|mark| frame.url.contains(mark)) && !frame.url.contains("size=invisible")
    };
    let in_body = |id: &Id| page.closest(*id, |it| it.is(&["header", "nav", "aside", "footer"])).is_none();
    let is_field = |id: &Id| page.nodes[*id].tag == "input" && page.nodes[*id].is_visible;
    let fields: Vec<_> = (0..page.nodes.len()).filter(is_field).take(50).filter(in_body).collect();
    let has_password = fields.iter().any(|id| page.nodes[*id].is_password());
    let is_sign_in = !fields.is_empty() && SIGN_INS.iter().any(|it| title.contains(it));
    if (has_password && (is_bare || is_sign_in))
        || (is_bare && (is_sign_in || DEMANDS.iter().any(|it| words.contains(it))))
    {
        Some(Wall::SignIn)
    } else if CHECKS.split('|').any(|it| words.contains(it)) || (is_bare && page.frames.iter().skip(1).any(is_check)) {
        Some(Wall::Verification)
    } else {
        (words.contains("cookie") && CONSENTS.iter().any(|it| words.contains(it))).then_some(Wall::Consent)
    }
}

/// About how many letters the text would have in English, without the addresses of its links.
pub fn weight(text: &str) -> usize {
    let prose = text
        .split("](")
        .enumerate()
        .map(|(at, it)| if at == 0 { it } else { it.split_once(')').map_or(it, |it| it.1) });
    prose.flat_map(str::chars).filter(|it| it.is_alphanumeric()).map(|it| if it >= '\u{2e80}' { 3 } else { 1 }).sum()
}
