//! POSIX regular expressions and wildcards.
