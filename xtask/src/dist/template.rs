//! Fills the `{{name}}` holes of an HTML page.

use anyhow::{Context, Result};

pub fn fill(template: &str, values: &[(&str, &str)]) -> Result<String> {
    let mut page = String::new();
    let mut rest = template;
    while let Some((before, hole)) = rest.split_once("{{") {
        let (name, after) = hole.split_once("}}").context("a `{{` is never closed")?;
        let known = values.iter().find(|(known, _)| *known == name);
        let (_, value) = known.with_context(|| format!("there is no value named `{name}`"))?;
        page += before;
        page += &escape(value);
        rest = after;
    }
    Ok(page + rest)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('\'', "&#39;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::fill;

    #[test]
    fn fills_every_hole_and_escapes_for_an_attribute() {
        let page = fill("<a b=\"{{json}}\">{{url}}{{url}}.", &[("json", r#"{"a":"<&'>"}"#), ("url", "/x")]).unwrap();
        assert_eq!(page, "<a b=\"{&quot;a&quot;:&quot;&lt;&amp;&#39;&gt;&quot;}\">/x/x.");
    }

    #[test]
    fn a_value_is_not_filled_again() {
        assert_eq!(fill("{{a}}", &[("a", "{{b}}"), ("b", "no")]).unwrap(), "{{b}}");
    }

    #[test]
    fn a_misspelt_or_unclosed_hole_is_an_error() {
        assert!(fill("{{style}}", &[("styles", "")]).unwrap_err().to_string().contains("`style`"));
        assert!(fill("{{styles", &[("styles", "")]).is_err());
    }
}
