extends Node3D
## One part of the climb. Its origin is its checkpoint, and the way on is along -Z.

@export_multiline var hint := ""


## Whether the player may go on to the next.
func is_cleared() -> bool:
	return true
