class_name Hitbox
extends Area3D
## The game keeps a class of this name.
