//! Tables, workbooks and documents: bytes in, bytes out.
