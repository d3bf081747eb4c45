# Every entry may use $server (a provider's name, or a host and port) and $model.

## Settings that cannot work

model-address-invalid = The server address is not a web address. Enter one like https://example.com/v1.
model-address-insecure = The browser does not let this page call { $server } over http. Use its https address or, on your own network, its IP address.
model-path-wrong = No model service answers at { $url }. Check the address in the provider’s documentation.
model-path-suggestion = The address is not quite right. Change it to { $url }.
model-format-wrong = { $server } lists its models but does not answer in this format. Choose another format, or check that the address ends in /v1.
model-not-chosen = Choose a model first.
model-unknown = { $server } has no model named “{ $model }” for you. Choose one from its list.
model-none-installed = This server is running but has no models. Download or load one, then look again.
model-tools-refused = { $server } does not let “{ $model }” use tools, which Deskhand needs. Choose another model, or turn on tool calling in the server.
model-tools-unused = “{ $model }” answered but did not call the test tool. Deskhand needs a model that uses tools, so choose another.

## Keys and accounts

model-key-missing = { $server } needs an API key. Add one in the model settings.
model-key-refused = { $server } did not accept the API key. Check that it is complete and still active, or make a new one.
model-key-garbled = The API key contains a character that keys do not have. Copy it again from the provider.
model-forbidden = { $server } refused access. Check that your key may use this model, and that the service is offered in your region.
model-browser-banned = Your organisation’s account at { $server } does not allow calls from a browser. Use a key from another account, or another provider.
model-no-credit = Your account at { $server } is out of credit or has reached its spending limit. Add credit or raise the limit, then try again.

## Reaching the server

model-cors = { $server } is running but does not accept calls from this page. Allow { $origin } in its CORS settings, then try again.
model-cors-ollama = Ollama is running but does not accept calls from this page. Set the environment variable OLLAMA_ORIGINS to { $origin }, then restart Ollama.
model-cors-lm-studio = LM Studio is running but does not accept calls from { $origin }. Turn on “Enable CORS” in its server settings, or run “lms server start --cors”.
model-cors-llama-cpp = The server at { $server } does not accept calls from this page. If it is llama-server, start it with “--cors-origins { $origin }”.
model-local-network-denied = The browser is keeping this page from servers on your computer or network. Select the icon to the left of the address bar, allow local network access, then try again.
model-unreachable = { $server } cannot be reached. Check your internet connection and the address, then try again.
model-unreachable-local = Nothing answers at { $server }. Start the model server, or check its port, then try again.
model-timeout = { $server } took too long to answer. It may still be loading the model, so try again in a moment.

## During a run

model-context-full = This conversation no longer fits in “{ $model }”. Start a new conversation, or choose a model with a larger context.
model-context-full-local = This conversation does not fit in the context that “{ $model }” was loaded with. Raise the context length in the model server, or start a new conversation.
model-rate-limited = { $server } is limiting how much you can ask for now. Wait a while, then try again.
model-server-error = { $server } is having trouble. Try again in a few minutes.
model-interrupted = The connection to { $server } broke before the reply was complete. Try again.
model-rejected = { $server } refused the request. The details give its reason. Another model may accept it.

model-retry-rate-limit = { $server } asked us to slow down. Trying again in { $seconds ->
        [one] 1 second
       *[other] { $seconds } seconds
    }.
model-retry-connection = The connection to { $server } failed. Trying again in { $seconds ->
        [one] 1 second
       *[other] { $seconds } seconds
    }.
model-retry-server = { $server } had a problem. Trying again in { $seconds ->
        [one] 1 second
       *[other] { $seconds } seconds
    }.
model-retry-shorter = “{ $model }” allows only shorter replies. Trying again with a lower limit.
model-retry-without-thinking = { $server } did not accept the model’s earlier thinking. Trying again without it.
model-retry-without-images = { $server } refused the request. Trying again without images.

## The Test button

model-test-passed = Connected. “{ $model }” answered and can use tools.
model-test-passed-ollama = Connected. “{ $model }” answered and can use tools. Ollama drops the start of a long conversation without warning, so set its context length to 64,000 or more.
