extends Leash
## A game's own kind of leash.


func _ready():
	max_length = 99.0
