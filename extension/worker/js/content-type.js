// The value of this script is what the tab shows: a page, or a file such as a PDF.
document.contentType;
