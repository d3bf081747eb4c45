### The page's own words.

app-name = Deskhand
card-allow = Allow
card-deny = Deny

## Failures of the page

page-engine-crashed = Deskhand stopped unexpectedly. Reload the page to carry on; your files, changes and conversations are kept.
page-engine-unreadable = The page could not understand its own engine. Reload the page.
page-picker-failed = The browser could not open that folder.
page-access-refused = The browser was not given access to the folder.

## Scripting API

script-needs-string = “{ $name }” must be a string.
script-needs-folder = “folder” must be a FileSystemDirectoryHandle.

## Settings that are refused

settings-not-object = Settings must be a JSON object.
settings-unknown = There is no setting named “{ $name }”.
settings-bad-value = The setting “{ $name }” is not valid: { $why }.
settings-need-project = “{ $name }” is a setting of a project. Open a project first.
settings-bad-language = “{ $language }” is not a language tag such as en or pt-BR.
settings-bad-step-limit = The step limit must be a whole number from 1 to { $max }.
settings-no-model-name = Choose a model, or type its name.
settings-bad-address = “{ $address }” is not an address that starts with https:// or http://.
settings-import-unreadable = { $name } is not a settings file.
settings-imported = Settings imported.
