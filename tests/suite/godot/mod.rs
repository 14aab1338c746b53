//! The Godot add-on. The tests that need Godot are ignored, and `.ci/judges` runs them.

mod bodies;
mod project;
mod rules;
mod scenes;
mod setting_up;
