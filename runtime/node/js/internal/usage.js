export const USAGE = `Usage: node [options] [script | -e CODE | -p CODE | -] [arguments]

  -e, --eval CODE          run CODE
  -p, --print CODE         run CODE and print its value
  -c, --check              check the script's syntax without running it
  -r, --require MODULE     load a CommonJS module first
  --import MODULE          load an ES module first
  --input-type TYPE        read CODE or stdin as "module" or "commonjs"
  -C, --conditions NAME    also match NAME in the "exports" and "imports" of packages
  --env-file FILE          set variables from FILE (--env-file-if-exists allows it to be missing)
  --enable-source-maps     follow source maps in stack traces
  --unhandled-rejections MODE   throw (the default), strict, warn, warn-with-error-code or none
  --no-warnings, --no-deprecation, --disable-warning CODE
  --test [FILE...]         run tests written for node:test
  -v, --version            print the version of Node that this follows
  -h, --help               print this

NODE_OPTIONS and NODE_PATH are read.

This is Deskhand's Node. It runs on QuickJS in a browser tab, so some things differ:
  - .ts, .tsx, .mts, .cts and .jsx files run directly, as with tsx. Types are not checked: use tsc --noEmit.
  - There are no sockets, servers, native addons, worker threads or WebAssembly. fetch follows the shell's policy.
  - Child processes are commands of Deskhand's shell.
  - There is no REPL, inspector, --watch or --loader. Options that tune V8 are accepted and do nothing.
  - Computation is many times slower than on V8.
`;
