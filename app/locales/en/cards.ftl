## The extension's cards. Code chooses every word; what a site or a model wrote is only ever the value of a fact.

card-allow = Allow
card-deny = Deny
card-allow-task = Allow for this task
card-allow-always = Always allow this site
card-allow-address = Allow this address
card-allow-any-address = Allow this site for this task
card-allow-any-data = Allow this site for this task
card-continue = Continue
card-give-up = Stop here

## Facts

card-site = Site
card-page = Page
card-address = Address
card-query = It tells the site
card-fragment = After the #
card-leads-to = Leads to
card-amount = Amount
card-control = Presses
card-enter-in = Presses Enter in
card-key = Key
card-looks-like = It looks like
card-concerns = About
card-within = Inside a page of
card-sent-to = Sent to
card-field = Field
card-fields = With
card-entered = Enters
card-page-asks = The page asks
card-script-text = Script

## Pairing and pauses

card-pair = Let this site use your browser?
card-pair-why = Pair only with the address where you use Deskhand. It will be able to read and work in the sites that you allow, with your sign-ins.
card-pair-allow = Pair
card-cancelled = Carry on in this tab?
card-cancelled-why = You cancelled the browser’s debugging notice, so Deskhand let go of the tab. The notice shows for as long as Deskhand works there.
card-framed = Another extension is in the way
card-framed-why = The browser keeps Deskhand out of a page while another extension, such as a password manager, shows a menu in it. Close that menu, then continue.
card-hand-over = Your turn
card-hand-over-why = Sign in or solve the check in the tab that has come forward, then continue. Deskhand does not read the page meanwhile.

## Addresses

card-new-site = Use this site?
card-new-site-why = You have not named it. Deskhand would see it as you do, signed in if you are.
card-composed = Open an address that the model wrote?
card-composed-why = It is not in your messages or a link on a page. An address can carry information to its site, so check that it holds nothing private.
card-local = Use a site on your own network?
card-local-why = It is on this computer or your local network, and you did not type its address.
card-local-name-why = Its name looks public, but leads to this computer or your local network. A proxy has that effect too.

## Actions

card-pay = Make this payment?
card-order = Place this order?
card-send = Send this?
card-publish = Publish this?
card-share = Share this?
card-install = Install this?
card-delete = Delete this?
card-authorise = Agree to this?
card-account = Change your account?
card-sign-in = Submit your password?
card-form = Submit this?
card-unlabelled = Press a button that has no label?
card-chat = Send this message?
card-label-differs = What this control shows is not what it calls itself. Look at the page before you allow it.
card-changed = The page has changed since you last allowed this. Check it again.
card-close-tab = Close one of your tabs?
card-script = Run a script on this page?
card-script-why = The model wrote it. It can read and do anything that you can on this site, with no further card.
card-data = Give this to the site?
card-data-why = It looks personal or comes from your folder, and your messages do not clearly say that it should go here. A site can read it as soon as it is entered.
card-password = Enter your password
card-password-why = It is typed only into this site’s password fields, and forgotten when the task ends. The model never sees it.
card-password-allow = Fill it in
card-password-plain = This site does not use HTTPS, so others on the network may be able to read your password.

## Browser data

card-extension-on = Switch this extension on?
card-extension-off = Switch this extension off?
card-extension = Extension
card-clear-why = This cannot be undone. Deskhand’s own projects are kept.
card-clear-days = Clear browsing data from the last { $days ->
        [one] day
       *[other] { $days } days
    }?
card-clear-all = Clear browsing data from all time?
card-clear-history = History
card-clear-downloads = The list of downloads
card-clear-cache = Cached files
card-clear-cookies = Cookies, which signs you out
card-remove = Remove this from your browser?
card-save = Save this address in your browser?
