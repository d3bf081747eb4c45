mod html;
mod rows;
mod text;
