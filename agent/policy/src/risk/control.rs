//! What is known of a control and its surroundings.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Click,
    /// The Enter key in a field, with or without modifiers.
    Enter,
}

/// For Enter in a field, `role` to `address` describe the button that the key would press, if there is one.
#[derive(Clone, Debug, Default)]
pub struct Control {
    pub role: Role,
    /// The markup calls it a button, which a card or a word that a script watches is not.
    pub is_declared_button: bool,
    /// The accessible name.
    pub name: String,
    /// The visible text.
    pub text: String,
    /// Its classes, id, title and icon, which say what a button without words is for.
    pub hints: String,
    /// A link's target, or where the form that it submits goes.
    pub address: String,
    /// A script makes it send something other than a GET request.
    pub posts: bool,
    /// The field in which Enter is pressed.
    pub entered: Option<Field>,
    /// Control or Meta is held with Enter, which sends from a box where Enter alone starts a line.
    pub has_modifier: bool,
    /// The fields that it belongs with, in a `form` element or not.
    pub form: Form,
    /// The labels of the other buttons beside it.
    pub buttons: Vec<String>,
    /// The text around it, a line for each block, without the labels of buttons and links.
    pub context: String,
    /// The text further off, in which only a total is looked for.
    pub surroundings: String,
    pub is_in_dialog: bool,
    /// It is in a site's menu, a pager or a headline.
    pub is_in_navigation: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Button,
    Link,
    MenuItem,
    /// It opens a section or a menu, or sorts by its column.
    Opener,
    /// It stays pressed.
    Toggle,
    /// A tab, an option, a day of a calendar or a field: a click only picks it.
    Choice,
    /// A checkbox or a radio button.
    Checkbox,
    Switch,
    /// Plain text or a whole card, which a script may still be watching.
    Text,
}

#[derive(Clone, Debug, Default)]
pub struct Form {
    pub fields: Vec<Field>,
    /// There is a `form` element.
    pub is_real: bool,
    /// The gesture submits that element.
    pub is_submitted: bool,
    pub is_post: bool,
    /// The button has `formnovalidate`, as one that backs out does.
    pub skips_validation: bool,
    /// The role, label, classes and id of the form and what holds it.
    pub hints: String,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub kind: FieldKind,
    /// Its label and placeholder.
    pub label: String,
    /// Its `name` and `id`.
    pub name: String,
    pub autocomplete: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FieldKind {
    #[default]
    Text,
    Search,
    Password,
    /// An email address or a phone number.
    Contact,
    File,
    TextArea,
    RichText,
    /// A list, a box to tick, a number or a date.
    Choice,
}
