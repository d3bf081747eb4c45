//! Typesetting, reading and editing PDF files.
