//! Which clicks and keys wait for the user's yes.

#[derive(Clone, Debug, Default)]
pub struct Control {
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Click,
    Enter,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Risk {
    pub kind: RiskKind,
    pub amount: Option<String>,
    pub label_differs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RiskKind {
    Pay,
    Order,
    Send,
    Publish,
    Share,
    Install,
    Delete,
    Authorise,
    Account,
    Password,
    Form,
    Unlabelled,
    Chat,
}

pub fn judge(control: &Control) -> Option<Risk> {
    judge_dialog(&control.name)
}

pub fn judge_dialog(message: &str) -> Option<Risk> {
    let words = [("pay", RiskKind::Pay), ("send", RiskKind::Send), ("delete", RiskKind::Delete)];
    let (_, kind) = words.into_iter().find(|(word, _)| message.to_lowercase().contains(word))?;
    Some(Risk { kind, amount: None, label_differs: false })
}

pub fn judge_link(label: &str, address: &str) -> Option<Risk> {
    judge_dialog(label).or_else(|| judge_dialog(address))
}
