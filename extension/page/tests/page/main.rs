mod control;
mod html;
mod random;
mod refs;
mod rows;
mod text;
