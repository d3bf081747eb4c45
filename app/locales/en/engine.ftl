## Projects and storage

command-invalid = Deskhand did not understand that request. Reload the page and try again.
project-none = No project is open. Open a folder first.
project-unknown = That project is no longer in this browser. Open its folder again.
project-in-another-tab = This project is open in another tab. Use that tab, or close it and try again.
project-read-only = This project is read-only. To change its files, choose another kind of access in the project’s settings.
conversation-unknown = That conversation is no longer here. Start a new one.
folder-invalid = That is not a folder. Choose a folder to open.
folder-denied = The browser does not allow Deskhand to change this folder. Grant access, then try again.
folder-unreadable = The folder could not be read. If it was moved or its drive is unplugged, put it back or open it again.
storage-full = The browser has no room left for Deskhand. Free some disk space or remove an old project, then try again.
storage-newer = This was saved by a newer version of Deskhand, and has been left as it is. Reload the page to update.
storage-unreadable = The browser’s storage could not be used. Reload the page; if this is a private window, use a normal one.

## Files

file-missing = { $path } is no longer there.
file-unreadable = { $path } could not be read. If another program has it open, close it and try again.
file-no-preview = { $path } cannot be previewed. Download it to open it in another program.
file-not-added = { $path } could not be added. Check its name and size.
file-upload-drafted = { $path } has a change waiting for review. Apply or discard that first.
file-zip-failed = The zip file could not be made. Download the files one at a time.
file-zip-too-large = These files come to more than 1 GB. Download them one at a time.

## Apply and undo

apply-conflict =
    { $others ->
        [0] { $path } was changed outside Deskhand, so nothing was applied. Choose which version to keep.
        [one] { $path } and one other file were changed outside Deskhand, so nothing was applied. Choose which versions to keep.
       *[other] { $path } and { $others } other files were changed outside Deskhand, so nothing was applied. Choose which versions to keep.
    }
apply-conflict-left = { $path } was changed outside Deskhand, so it was not overwritten. Choose which version to keep.
apply-file-locked = { $path } is open in another program or is read-only, so nothing was changed. Close it, then try again.
apply-disk-full = The disk is too full to save { $path }, so nothing was changed. Free some space, then try again.
apply-denied = The browser did not allow { $path } to be changed, so nothing was. Grant access, then try again.
apply-failed = { $path } could not be read or saved, so nothing was changed. Check that its drive is connected, then try again.
apply-folder-not-empty = The folder { $path } is in the way and holds files that Deskhand cannot see, so nothing was changed. Move it, then try again.
apply-folder-kept = The folder { $path } was kept, because it holds other files, links or hidden files.
apply-unfinished = Saving stopped partway. Nothing is lost: Deskhand will finish or take back the change as soon as it can write to the folder again.
recovery-finished = A change that was being saved when Deskhand closed has now been finished.
recovery-rolled-back = A change that was being saved when Deskhand closed could not be finished, so it was taken back. Nothing is lost.
undo-nothing = There is nothing to undo.
undo-conflict =
    { $others ->
        [0] { $path } has changed since, and that work would be lost, so nothing was touched. You can still undo the other files one by one.
       *[other] { $path } and other files have changed since, and that work would be lost, so nothing was touched. You can still undo the rest one by one.
    }

## Runs

run-needs-notice = Nothing is sent until you accept the data notice.
run-needs-model = Connect a model, then continue.
run-needs-key = This model needs its key. Enter it, then continue.
run-busy = Deskhand is working in another conversation. Wait for it to finish, or stop it.
run-stopped = Stopped. The work so far is kept.
run-interrupted = Deskhand was closed during this job. The work so far is kept.
run-repeating = Paused, because the same step failed three times. Give the model a hint, or let it try again.
run-circling = Paused, because the model keeps repeating one step. Give it a hint, or choose a stronger model.
run-step-limit =
    { $steps ->
        [one] Paused after one step, the limit in Settings.
       *[other] Paused after { $steps } steps, the limit in Settings.
    }
run-cut-off = The answer reached the model’s length limit. Continue to get the rest.
run-refused = The model declined this request. Reword it, or choose another model.
run-empty = The model sent only empty replies. Try again, or choose another model.
approve-command = Run this command?
approve-local =
    { $place ->
        [local] {" "}It is on this computer or your private network.
       *[public] {""}
    }
approve-read =
    { $redirects ->
        [yes] Let commands read from { $site }, and follow it to wherever it redirects?
       *[no] Let commands read from { $site }?
    }{ approve-local }
approve-send =
    { $redirects ->
        [yes] Let commands send data to { $site }, and to wherever it redirects?
       *[no] Let commands send data to { $site }?
    } What is sent cannot be taken back.{ approve-local }
approve-redirected = The request was redirected to { $site }. Let commands read from there?{ approve-local }
approve-registry = Install packages from { $site }? It is not the registry in your settings. Commands may then read from it, and from wherever it redirects.{ approve-local }
approve-scans =
    { $pages ->
        [one] Send this scanned page to the model to be read?
       *[other] Send these { $pages } scanned pages to the model to be read?
    } It will cost about { $thousands } thousand tokens.

## The browser extension

browser-absent = To work on websites, Deskhand needs its browser extension. Install it, then ask again.
browser-paired-elsewhere = The extension is paired with a Deskhand at another address. Unpair it in the extension’s settings, then ask again.
browser-mismatched = The extension and this page are of different versions. Update the extension and reload the page, then ask again.
browser-working = Working in the browser. If the extension shows a card, it is waiting for you.

## Research

research-needs-extension = To search the web and read any page, Deskhand needs its browser extension. Install it, then ask again.
research-searching = Searching the web. If the extension shows a card, it is waiting for you.
research-reading = Reading { $sites }. If a card is shown, it is waiting for you.
research-digesting =
    { $pages ->
        [one] Taking notes on a long page
       *[other] Taking notes on { $pages } long pages
    }

## Progress of a long job

progress-reading = Reading { $file }{ progress-parts }
progress-working = Working on { $file }{ progress-parts }
progress-drawing = Drawing { $file }{ progress-parts }
progress-writing = Writing { $file }{ progress-parts }
progress-parts =
    { $all ->
        [0] {""}
       *[other] {" "}({ $part } of { $all })
    }

## Steps. They name the action, not its outcome, since a step may still be waiting or may have failed.

step-read = Read { $path }
step-list-project = Look through the project
step-search = Search { $path } for “{ $query }”
step-search-project = Search the project for “{ $query }”
step-write = Write { $path }
step-edit = Edit { $path }
step-bash = Run { $command }
step-bash-purpose = { $purpose }
step-ask = Ask: { $question }
step-skill = Load the { $name } skill
step-plan = Update the plan
step-web-search = Search the web for “{ $query }”
step-web-read = Read { $sites }
step-page-open = Open { $site }
step-page-read =
    { $mode ->
        [text] Read the page
        [rows] Look at the page’s tables and lists
        [forms] Look at the page’s forms
        [selection] Read what you selected
        [screenshot] Take a screenshot of the page
       *[elements] Look at the page
    }
step-page-find = Search the page for “{ $query }”
step-page-save = Save from the page to { $path }
step-page-act =
    { $kind ->
        [hand-over] Hand the page over to you
        [script] Run a script on the page
        [upload] Upload to the page
        [download] Download from the page
        [fill] Fill in the page
        [click] Click on the page
        [highlight] Change the page’s highlights
        [wait] Wait for the page
       *[move] Move around the page
    }{ $count ->
        [one] {""}
       *[other] {" "}({ $count } actions)
    }
step-page-tabs =
    { $action ->
        [switch] Switch to another tab
        [close] Close a tab
       *[list] List the tabs
    }
step-browser-data =
    { $action ->
        [list] Look at
       *[change] Change
    } { $kind ->
        [windows] the browser’s windows
        [groups] the tab groups
        [closed] the recently closed tabs
        [history] the browser’s history
        [downloads] the list of downloads
        [reading_list] the reading list
        [bookmarks] the bookmarks
        [extensions] the browser’s extensions
       *[other] the browser’s data
    }
step-invalid = An invalid call to { $tool }

## Evidence

evidence-exists = { $path } exists
evidence-written = { $path } was written
evidence-opens = { $path } was written and opens
evidence-deleted = { $path } was deleted
evidence-tests-pass = The last test run passed, and the agent has changed nothing since
evidence-tests-not-run = No tests were run
evidence-tests-failed = The last test run failed
evidence-tests-unknown = The last test run does not show that the tests pass
evidence-tests-stale = { $path } was changed after the last test run
evidence-tests-reverted = Changes were discarded, undone or redone after the last test run
evidence-sent = { $site } took the last thing that was submitted, and showed no error
evidence-sent-nothing = Nothing was submitted on any page
evidence-sent-rejected = { $site } showed an error for the last thing that was submitted
evidence-sent-no-effect = The page at { $site } did not change after the last thing that was submitted
evidence-sent-refused = You declined the last thing that was to be submitted to { $site }
evidence-missing = { $path } does not exist
evidence-not-written = { $path } exists, but was not written as claimed
evidence-not-deleted = { $path } was not deleted
evidence-broken = { $path } was written but does not open
evidence-faults =
    { $count ->
        [one] { $path } was written, but has a fault
       *[other] { $path } was written, but has { $count } faults
    }
evidence-figures =
    { $count ->
        [one] One figure matches a tool result or your message
       *[other] { $count } figures match tool results or your messages
    }
evidence-figures-in =
    { $count ->
        [one] One figure in { $path } matches a tool result or your message
       *[other] { $count } figures in { $path } match tool results or your messages
    }
evidence-figure-unfound = { $figure } is the model’s own figure, found in no tool result
evidence-figure-unfound-in = { $figure } in { $path } is the model’s own figure, found in no tool result
evidence-figures-unfound-more =
    { $count ->
        [one] One more figure is found in no tool result
       *[other] { $count } more figures are found in no tool result
    }
