### The extension's own pages. The wording of each card is in cards.ftl.

## Shown by the browser itself, so each is one line of plain text

manifest-name = Deskhand
manifest-description = Lets Deskhand read and work in your tabs. It asks before it pays, sends, deletes or shares.
overlay-group = Deskhand
overlay-stop = Stop
overlay-working = Deskhand is working in this tab

## The frame of every card

approval-gone = This question is no longer waiting. You can close this window.
approval-password = Password

## The cards of research

research-notice = Research in your browser?
research-notice-why = Deskhand searches and reads pages in background tabs of this browser. Sites get your cookies, so they see you as signed in if you are, and searches may enter your search history. You are asked only once.
research-tabs =
    { $count ->
        [one] Read this tab?
       *[other] Read these { $count } tabs?
    }
research-tabs-why = What they show is sent to your model. This does not let Deskhand click or type there.
research-captcha = { $engine } needs you
research-captcha-why = No other search engine gave an answer. Solve the check in the tab that has come forward, and the search carries on.

## Settings

options-title = Deskhand extension settings
options-remove = Remove
options-remove-named = Remove { $name }
options-newer = These settings were saved by a newer version of the extension, so they are left as they are. Update the extension to change them.
options-unreadable = The saved settings cannot be read, so they are left as they are. To start afresh, remove the extension and add it again.
options-failed = The browser did not carry that out. { $cause }
options-permission-refused = That stays off, because the browser was not given the permission.

options-pairing = Paired app
options-pairing-hint = Only Deskhand at this address can use the extension. Unpairing also forgets the keys that its tabs share.
options-unpaired = Not paired. In Deskhand, open Settings, then Browser, and press Pair.
options-unpair = Unpair

options-trusted = Sites that are always allowed
options-trusted-hint = Deskhand opens these without asking. Paying, sending and deleting there still wait for your yes.
options-no-trusted = None yet. You can add a site when Deskhand asks to open it.

options-firewall = Firewall
options-firewall-hint = It applies to every page, redirect, frame and pop-up in Deskhand’s tasks, whatever else you allow. Write example.com for one site, or *.example.com to include its subdomains.
options-denied = Blocked sites
options-denied-hint = Deskhand never opens these, even if they are also listed below.
options-deny = Block
options-allowed = Only these sites
options-allowed-hint = Once a site is listed here, every site that is not listed is blocked.
options-allow = Add
options-bad-pattern = “{ $text }” is not a site. Write a name such as example.com or *.example.com.

options-research = Research
options-research-hint = Searches run in background tabs with your cookies, and may enter your search history.
options-engines = Search engines
options-engines-hint = They are tried from the top. A captcha or a timeout moves on to the next.
options-engine-unset = { $name } (skipped until it has an address)
options-engine-up = Move up
options-engine-up-named = Move up { $name }
options-engine-add = Add { $name }
options-searxng = Your SearXNG
options-searxng-hint = The address of a SearXNG that you run or trust. Leave it empty if you have none.
options-searxng-save = Save
options-bad-searxng = Write a whole address, such as https://search.example.com.
options-reference = Reference sites
options-reference-hint = Research reads these without asking, even at a short address that the model wrote itself. List only sites where strangers cannot see what is asked for.
options-reference-add = Add site

options-data = Browser data
options-data-hint = Each is off until you switch it on. What Deskhand reads here is sent to your model.
options-windows = Windows
options-windows-hint = See your windows and their tabs.
options-groups = Tab groups
options-groups-hint = See your groups and their tabs.
options-closed = Recently closed tabs
options-closed-hint = Find a closed tab and bring it back.
options-history = History
options-history-hint = Search the pages that you have visited. Removing one always asks.
options-downloads = Downloads
options-downloads-hint = Search the list of what you have downloaded.
options-reading-list = Reading list
options-reading-list-hint = See, add and remove its pages.
options-bookmarks = Bookmarks
options-bookmarks-hint = Add bookmarks, and find them by word or by tag.
options-extensions = Other extensions
options-extensions-hint = List them. Switching one on or off always asks.
options-clear = Clearing browsing data
options-clear-hint = Clear history, the list of downloads, cookies or the cache. It always asks.
