mod about;
mod control;
mod html;
mod random;
mod refs;
mod results;
mod rows;
mod text;
