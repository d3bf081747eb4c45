mod addresses;
mod firewall;
mod hostile;
mod mentions;
mod personal;
mod risk;

use deskhand_policy::Address;

fn address(text: &str) -> Address {
    Address::parse(&if text.contains("://") { text.into() } else { format!("https://{text}") }).expect(text)
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}
