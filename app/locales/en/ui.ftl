### The page's own words.

app-name = Deskhand

## Words used in many places

apply = Apply
cancel = Cancel
changes = Changes
close = Close
copied = Copied.
copy = Copy
create = Create
delete = Delete
discard = Discard
dismiss = Dismiss
done = Done
download = Download
files = Files
loading = Loading…
name = Name
no-matches = Nothing matches.
redo = Redo
reload = Reload
remove-named = Remove { $name }
rename = Rename
resume = Continue
retry = Try again
review = Review
save = Save
search = Search
settings = Settings
show-details = Details
show-more = Show more ({ $count } left)
undo = Undo
undone = Undone
working = Working…
size-bytes = { $count ->
        [one] 1 byte
       *[other] { $count } bytes
    }
size-kilobytes = { $size } KB
size-megabytes = { $whole }.{ $tenth } MB

## Buttons that fix a problem

grant-access = Grant access again
read-data-notice = Where your data goes
remedy-extension = Set up the extension
remedy-model-settings = Model settings
review-changes = Review changes

## A browser that cannot run the app

unsupported-title = Deskhand cannot run in this browser
unsupported-lead = It needs these, and they are missing here:
unsupported-advice = Open this page in a current version of Chrome or Edge, on a computer.
missing-secure-context = A secure address, one that starts with https:// or is on localhost
missing-workers = Background workers (Web Workers)
missing-database = A database for conversations (IndexedDB)
missing-private-files = Private file storage (the origin private file system)
missing-file-writing = Writing to files (the File System API)
missing-locks = Coordination between tabs (Web Locks)

## Data notice

data-notice-title = Where your data goes
data-notice-local-title = Deskhand runs on your computer
data-notice-local = There is no account and no Deskhand server. Your folder is not uploaded, and conversations are kept in this browser.
data-notice-sent-title = Your model sees what it works on
data-notice-sent = Your messages, and the names and contents of files and web pages that the agent reads, go to the model provider you choose, under its terms. With a model on this computer, they stay on it. Installing packages tells your npm registry their names.
data-notice-private-title = Secrets stay out
data-notice-private = The contents of .env files, key files and anything else on a project’s private list are kept from the model.
data-notice-accept = Accept and continue

## Welcome

welcome-title = Hand over the desk work
welcome-lead = Choose a folder and describe the job. Deskhand reads your files, works out the numbers and writes the workbook or report, right here in your browser.
welcome-where = Where to work
welcome-model = Model
welcome-no-picker = This browser cannot open folders on your computer; Chrome and Edge can. You can still keep a project in the browser, and move files in and out.
open-folder = Open a folder
open-folder-note = Work on your own files, where they are.
open-sample = Try the sample
open-sample-note = Three months of sales, ready to total.
new-project = New empty project
new-project-note = Kept in this browser. Add files, download results.
new-project-name = My project
new-project-hint = It is kept in this browser, so clearing the site’s data deletes it. Download what you want to keep.
sample-name = Sample sales
recent-projects = Recent projects
locked-out = Your browser needs your permission before Deskhand can open “{ $name }” again.
no-model = No model connected
no-model-note = Use an API key, a free one, or a model on this computer.
no-key-note = Its API key is missing. Keys are forgotten when you close the tab, unless you ask otherwise.
connect-model = Connect a model
add-key = Add the key
change-model = Change
promise-review = You review each change
promise-undo = Changes can be undone
promise-private = No account, no server of ours

## Sidebar

sidebar = Projects and conversations
project-menu = { $name }: switch project
project-in-folder = Folder on this computer
project-in-browser = Kept in this browser
new-conversation = New conversation
search-conversations = Search conversations
no-conversations = Your conversations in this project will be listed here.
period-today = Today
period-yesterday = Yesterday
period-week = Previous 7 days
period-month = Previous 30 days
period-older = Older
conversation-menu = Actions for { $title }
conversation-untitled = Conversation
rename-conversation = Rename conversation
delete-conversation = Delete conversation
delete-conversation-title = Delete this conversation?
delete-conversation-body = “{ $title }” will be gone for good. The files it made or changed stay as they are.
export-markdown = Export as Markdown
export-verified = Verified: { $finding }
export-unverified = Not verified: { $finding }
export-sources = Sources
export-citations = Citations
export-citations-in = Citations in { $file }
export-files-read = Files read: { $files }

## An empty conversation

start-title = What needs doing in { $name }?
start-read-only = Deskhand can read and answer here, but cannot change anything.
start-review = Deskhand works on a draft. Your files change only when you apply it.
start-auto = Deskhand saves its changes as it goes. You can undo them afterwards.
start-extension = Add the extension to work on websites too
start-add-files = Add files to this project
suggestions = Suggested tasks
task-totals = Total these by region; give me a workbook and a one-page Word summary
task-growth = Which product’s revenue grew most from the first month to the last?
task-merge = Merge the three exports into one workbook, sorted by date
task-overview = Look through these files and tell me what is here
task-inventory = Make a workbook that lists every file with its type and size
task-brief = Write a one-page Word brief on what this project holds

## Transcript

transcript = Conversation
speaker-you = You
jump-to-end = Jump to the latest
waiting-for-you = Waiting for you
thinking-now = Thinking…
thinking-done = Thought it through
reply-withdrawn = An answer failed its checks and was sent back
verdict-failed = Failed
verdict-denied = Denied
steps-read = Read { $count ->
        [one] 1 item
       *[other] { $count } items
    }
checklist = Plan
checklist-progress = { $done } of { $all } done
checklist-todo = To do:
checklist-doing = In progress:
checklist-done = Done:
copy-answer = Copy the answer
claims-verified = { $count ->
        [one] 1 check passed
       *[other] { $count } checks passed
    }
claims-mixed = { claims-verified }; { $failed } did not
claims-unverified = { $count ->
        [one] 1 claim could not be verified
       *[other] { $count } claims could not be verified
    }
answer-files-read = Based on { $count ->
        [one] 1 file
       *[other] { $count } files
    }
not-in-folder = Not in your folder yet
not-in-project = Not in your project yet
in-folder = Saved in your folder
in-project = Saved in your project
resolve-conflicts = Resolve conflicts
and-more = and { $count } more

## Citations and sources. No line may read as proof that a claim is true.

mark-name = Source { $number }: { $check }
mark-unverified = { $number } unverified
check-quotation = Quotation found in this passage
check-figures = Figures and dates found in this passage
check-numbers = Figures and dates found in this passage; what they are about was not compared
check-dating = Agrees with the source’s date, or its lack of one
check-derived = Figure calculated from cited ones
check-wording = Similar wording found in this passage
check-judged = A second model found support in this passage
check-confirmed = Confirmed by you
check-unverified = Unverified
check-none = Not checked
check-caveat = Read it to be sure that it means the same.
passage-nearest = The nearest passage
citation-confirm = Confirm
citation-correct = Correct
citation-confirmed = Marked as confirmed by you.
citation-confirm-later = A citation can be confirmed once the run has ended.
correct-in-answer = This claim in your answer is not verified by source [{ $number }]. Correct it to what the sources say, find a source that supports it, or withdraw it.
correct-in-file = This claim in { $file } is not verified by source [{ $number }]. Correct it to what the sources say, find a source that supports it, or remove it. Then write the file again.
report-citations = { $count ->
        [one] 1 citation in { $file }
       *[other] { $count } citations in { $file }
    }
report-passed = { $count } others passed their checks
report-unverified = { $count } unverified
sources-count = { $count ->
        [one] 1 source
       *[other] { $count } sources
    }
sources-save-all = Save all
source-save = Save { $title }
source-saved = Saved
source-listed = Not opened
source-failed = Could not be read

## The citation library

library = Citation library
library-empty = No sources are saved yet. Press Save beside a source under an answer, and it is kept here for all your projects.
library-saved = Saved sources
library-references = References
library-clear = Clear library
library-clear-title = Clear the citation library?
library-clear-body = { $count ->
        [one] The saved source is removed.
       *[other] All { $count } saved sources are removed.
    } Conversations and reports keep theirs.
library-format-failed = The references could not be formatted.
style-apa = APA
style-mla = MLA
style-chicago = Chicago
style-gb = GB/T 7714
style-plain = Addresses

## Above and in the composer

card-allow = Allow
card-deny = Deny
card-answer = Answer
card-own-words = Answer in your own words
agents-offer = Follow the instructions in this project’s AGENTS.md?
agents-use = Follow it
agents-ignore = Ignore it
agents-read = Read it
running-elsewhere = Deskhand is working in another conversation.
show-running = Show it
pending-in-folder = { $count ->
        [one] 1 change is
       *[other] { $count } changes are
    } not in your folder yet.
pending-in-project = { $count ->
        [one] 1 change is
       *[other] { $count } changes are
    } not in your project yet.
queued = Queued
unqueue = Take back this message
composer = Message
composer-idle = Describe a job, or type @ to name a file
composer-running = Add to the job while it runs
attach = Attach files
drop-to-attach = Drop to attach to your message
send = Send
stop = Stop

## Files

close-pane = Close the panel
add-files = Add files
download-all = Download all as zip
drop-to-add = Drop to add to the project
files-added = Added { $count ->
        [one] 1 file
       *[other] { $count } files
    }.
no-files = No files yet
no-files-note = Drop some here, or ask Deskhand to make one.
empty-directory = Empty
private-file = Private
private-file-note = The model is never given this file’s contents.
back-to-files = Back to all files
preview-is-cut = This is only the start. Download the file to see all of it.
preview-is-empty = This file has no text.
preview-not-drawn = This file could not be drawn, so this is its text.
preview-is-abridged = Very large sheets show only their first rows here.
show-text = Show text
show-layout = Show layout
zoom = { $percent }%
zoom-in = Zoom in
zoom-out = Zoom out
fit-width = Fit to width
page-of = Page { $number } of { $total }
slide-of = Slide { $number } of { $total }
ask-about-selection = Ask about the selection
quoted-from = Quoted from { $file }, { $place } (the file’s words, not mine):
quoted-pages = { $count ->
        [one] page { $first }
       *[other] pages { $first }–{ $last }
    }
quoted-slides = { $count ->
        [one] slide { $first }
       *[other] slides { $first }–{ $last }
    }
quoted-cells = sheet “{ $sheet }”, { $range }
quoted-is-cut = (The selection goes on.)
no-preview = No preview
no-preview-note = Download this file ({ $size }) to open it in another program.

## Changes

no-changes = No changes yet
no-changes-note = Whatever Deskhand writes shows up here, for you to review, apply or undo.
history = History
apply-all = Apply all
discard-all = Discard all
undo-all = Undo all
redo-all = Redo all
apply-named = Apply { $name }
discard-named = Discard { $name }
undo-named = Undo { $name }
redo-named = Redo { $name }
discard-file-title = Discard the change to { $name }?
discard-all-title = Discard { $count } changes?
discard-body = Your own files stay as they are. Discarded work cannot be brought back.
kind-added = New
kind-modified = Edited
kind-moved = Moved
kind-deleted = Deleted
kind-restyled = Formatting only
kind-conflict = Conflict
moved-from = Moved from { $path }
conflicts-first = Decide on { $count ->
        [one] the conflict
       *[other] the { $count } conflicts
    } first. Other files can be applied one by one.
conflict-body = This file also changed outside Deskhand. Keep that version and drop Deskhand’s, or overwrite it. Overwriting can be undone.
conflict-keep = Keep the folder’s version
conflict-overwrite = Overwrite
diff-is-cut = The rest of this change is too long to show.
diff-not-text = There is no text to show ({ $size }).
diff-resized = There is no change of text to show. It was { $before } and is now { $after }.
cell = Cell
cell-before = Before
cell-after = After
compared-sheet = Sheet “{ $name }”
compared-slide = Slide { $number }
compared-titled-slide = Slide { $number }: { $title }
compared-under = { $heading }
compared-slide-was = It was slide { $number }.
compared-renamed = It was named “{ $name }”.
compared-hidden = It is now hidden.
compared-shown = It is no longer hidden.
compared-rows-moved = { $count ->
        [one] 1 row
       *[other] { $count } rows
    } moved up or down. A deleted cell has its old address.
compared-cells-restyled = Only the formatting changed in { $count ->
        [one] { $range }
       *[other] { $count } cells of { $range }
    }.
compared-more = { $count ->
        [one] 1 more change is
       *[other] { $count } more changes are
    } not shown.
compared-sheet-order = The order of the sheets changed.
compared-names = Named ranges changed.
compared-charts = Charts changed.
compared-pictures = Pictures changed.
compared-pivots = Pivot tables changed.
compared-tables = The extent or settings of a table changed.
compared-comments = Comments changed.
compared-links = Links to other workbooks changed.
compared-macros = Macros changed.
compared-formatting-only = Only formatting, layout or settings changed. The text and values are the same.
compared-same-text = The text is the same. Only formatting or pictures can have changed.
compared-same = The contents are the same. The file was only saved again.

## Project settings

project-settings = Project settings
access = What Deskhand may do here
access-read-only = Read only
access-read-only-note = It reads and answers. It cannot run commands or change a file.
access-review = Review first
access-review-note = It works on a draft. Nothing reaches your files until you apply it.
access-auto = Auto-apply
access-auto-note = Changes reach your files after each step. You can still undo them.
ask-first = Ask before each command
ask-first-note = You see every shell command, and allow or deny it.
agents-setting = Follow AGENTS.md
agents-setting-note = The file in this project is given to the model as instructions.
private-files = Private files
private-files-hint = The model never gets the contents of these. One pattern a line, as in .gitignore.
remove-project = Remove project
remove-project-title = Remove “{ $name }”?
remove-project-folder = Its conversations, unapplied changes and undo history are deleted for good. The folder and its files stay as they are.
remove-project-browser = Its files and conversations exist only in this browser, and are deleted for good. Download anything you want to keep first.

## Settings

tab-model = Model
tab-side-model = Side model
tab-browser = Browser
tab-research = Research
tab-general = General
side-model-note = Optional. A cheaper model for small jobs, such as naming conversations.
provider = Provider
provider-custom = Custom
wire-format = API format
wire-format-chat = OpenAI Chat Completions
wire-format-responses = OpenAI Responses
wire-format-anthropic = Anthropic Messages
server-address = Base URL
api-key = API key
key-optional = Leave it empty if the server needs none.
key-link = Get a key from { $provider }
key-link-free = Get a free key from { $provider }
key-free-steps = Sign in, create a key and paste it here. Then choose a model whose name ends in “:free”.
remember-key = Remember keys on this device
remember-key-note = Otherwise they are forgotten when you close this tab, or the browser if the extension is paired. Leave this off on a shared computer.
model-name = Model name
model-name-placeholder = Choose or type one
list-models = List models
listed-models = Available models
listed-count = { $count ->
        [one] 1 model is available.
       *[other] { $count } models are available. Type to narrow the list.
    }
listed-free-hint = Type “free” to see the models that cost nothing.
test-model = Test
testing-model = Asking the model to use a tool…
disconnect-model = Disconnect
no-key-yet = No API key?
free-key = Get a free key
free-key-note = { $provider } has free models. All it takes is signing in.
find-local = Find a local server
find-local-note = Use Ollama, LM Studio or llama.cpp on this computer.
find-local-waiting = Looking on this computer. If the browser asks about your local network, allow it.
find-local-none = No model server answered on this computer. Start Ollama, LM Studio or llama.cpp, then look again.
find-local-found = { $server } is running, with { $count ->
        [one] 1 model
       *[other] { $count } models
    }.
use-named = Use { $name }
theme = Theme
theme-system = System
theme-light = Light
theme-dark = Dark
setting-step-limit = Step limit
setting-step-limit-hint = After this many calls to the model, a run pauses and asks whether to go on.
setting-registry = npm registry
setting-registry-hint = Packages are installed from here without asking; any other registry asks first. Leave it empty for the default.
settings-file = Settings file
settings-export = Export
settings-import = Import
settings-file-hint = Take your settings to another browser. API keys are never exported.

## The Browser tab of Settings

extension-looking = Looking for the extension…
extension-missing = The extension is not installed
extension-missing-note = With it, Deskhand reads sites, fills in forms and downloads files in your own Chrome or Edge, where you are already signed in. It asks before it pays, sends or deletes.
extension-unpaired = The extension is installed
extension-unpaired-note = Pair it, so that it takes requests from this address and no other.
extension-pair = Pair
extension-pairing = Waiting for your answer
extension-pairing-note = The extension asks in a window of its own.
extension-paired = The extension is paired
extension-version = Version { $version }
extension-settings = Extension settings
extension-settings-failed = The extension did not open its settings.
extension-elsewhere = The extension is paired with another address
extension-elsewhere-note = Right-click its icon in the toolbar, choose Options and press Unpair. Then pair it here.
extension-outdated = The extension is too old for this app
extension-outdated-note = Update it. Your settings and the pairing are kept.
extension-works = Works in your browser
extension-works-note = It reads sites, fills in forms and downloads files, where you are already signed in.
extension-asks = Asks before what cannot be undone
extension-asks-note = Paying, sending, deleting and opening a site that you did not name all wait for your yes.
extension-keys = Shares your key between tabs
extension-keys-note = A new Deskhand tab borrows it, until the browser closes.
extension-install = Install it in Chrome or Edge
extension-update = Update it
extension-unzip = Download the extension, and unzip it into a folder that you will keep.
extension-unzip-over = Download the new version, and unzip it over the extension’s folder.
extension-download = Download the zip
extension-open-page = Paste this address into a new tab, and turn on Developer mode.
extension-copy-address = Copy the address
extension-load = Press “Load unpacked” and choose the folder. Then reload this page.
extension-load-again = Press Reload on Deskhand’s entry there. Then reload this page.
extension-reload = Reload this page
extension-update-hint = To update, unzip the new version over the same folder and press Reload on the browser’s extensions page. Removing the extension erases its settings.

## The Research tab of Settings

research-notice = Research runs in your own browser. Searches and pages use your cookies, so sites see you as signed in, and searches may enter your search history.
research-steps = Steps per task
research-steps-hint = Each search is a step, as is each batch of pages.
research-pages = Pages per task
research-pages-hint = The most pages that one task may open.
research-characters = Characters per page
research-characters-hint = How much a model reads. Checks use the whole page.
research-second-look = Take a second look at citations
research-second-look-hint = Where the wording or language differs, a model judges the passage. This and the digests of pages use the side model. Without one, there is no second look and passages are picked by relevance.
research-engines = Search engines and reference sites
research-engines-open = Open the extension’s settings
research-engines-hint = The extension keeps the order of engines, and the sites that are read without asking.

## Command palette

palette-extension = Browser extension
palette-research = Research settings
palette = Commands
palette-keys = Ctrl K
palette-keys-apple = ⌘ K
palette-placeholder = Find a command, conversation or file
palette-conversation = Conversation
palette-file = File
palette-project = Project
show-files = Show files
apply-all-changes = Apply all changes
discard-all-changes = Discard all changes
undo-last = Undo the latest change
redo-last = Redo what was undone
use-light = Use the light theme
use-dark = Use the dark theme
use-system-theme = Use the system’s theme

## Failures of the page

page-engine-crashed = Deskhand stopped unexpectedly. Reload the page to carry on from what was last saved.
page-engine-unreadable = The page could not understand its own engine. Reload the page.
page-picker-failed = The browser could not open that folder.
page-access-refused = The browser was not given access to the folder.
page-copy-failed = The browser did not allow copying. Select the text and copy it by hand.
page-file-unreadable = { $name } could not be read. If it is a folder, add the files in it instead.

## Scripting API

script-needs-string = “{ $name }” must be a string.
script-needs-folder = “folder” must be a FileSystemDirectoryHandle.

## Settings that are refused

settings-not-object = Settings must be a JSON object.
settings-unknown = There is no setting named “{ $name }”.
settings-bad-value = The setting “{ $name }” is not valid: { $why }.
settings-need-project = “{ $name }” is a setting of a project. Open a project first.
settings-bad-language = “{ $language }” is not a language tag such as en or pt-BR.
settings-out-of-range = { $name } must be a whole number from { $min } to { $max }.
settings-bad-step-limit = The step limit must be a whole number from 1 to { $max }.
settings-no-model-name = Choose a model, or type its name.
settings-bad-address = “{ $address }” is not an address that starts with https:// or http://.
settings-registry-secret = The registry’s address cannot hold a user name, a password or a query. Put its token in the project’s .npmrc.
settings-import-unreadable = { $name } is not a settings file.
settings-imported = Settings imported.

## Terminal

terminal = Terminal
show-terminal = Open the terminal
terminal-intro = Bash, on the same files as the agent. Tab completes, ↑ recalls, and Ctrl+C interrupts. Type “help” for the commands.
terminal-cut = Earlier output is no longer shown. To keep all of it, send it to a file.
terminal-output = Terminal output
terminal-line = Command
terminal-running = Running
terminal-interrupt = Interrupt
terminal-failed = Exit status { $status }
