//! Native charts for workbooks, documents and decks.
