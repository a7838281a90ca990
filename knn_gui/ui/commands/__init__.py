"""The menus' actions, and what carries each out."""
