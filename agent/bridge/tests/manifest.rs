//! The extension's manifest agrees with what the code takes for granted.

use base64::{Engine, engine::general_purpose::STANDARD};
use deskhand_bridge::{EXTENSION_ID, stored::BROWSER_DATA};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn manifest() -> Value {
    serde_json::from_str(include_str!("../../../extension/static/manifest.json")).unwrap()
}

#[test]
fn the_id_follows_from_the_key() {
    let hash = Sha256::digest(STANDARD.decode(manifest()["key"].as_str().unwrap()).unwrap());
    let digits = hash[..16].iter().flat_map(|byte| [byte >> 4, byte & 15]);
    assert_eq!(digits.map(|digit| char::from(b'a' + digit)).collect::<String>(), EXTENSION_ID);
}

#[test]
fn the_optional_permissions_are_those_of_browser_data() {
    let needed: Vec<_> = BROWSER_DATA.iter().filter_map(|(_, permission)| *permission).collect();
    assert_eq!(manifest()["optional_permissions"], json!(needed));
}
