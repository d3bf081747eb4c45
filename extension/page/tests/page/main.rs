mod control;
mod html;
mod random;
mod rows;
mod text;
