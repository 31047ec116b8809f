extends MultiplayerPeerExtension
## One end of a link inside the process, which refuses some packets and loses others.

const FlakyPeer := preload("res://soak/flaky_peer.gd")

## Shares of the packets.
const REFUSED := 0.2
const LOST := 0.05

var _id: int
var _inbox: Array[PackedByteArray] = []
var _outbox: Array[PackedByteArray]
var _dice := RandomNumberGenerator.new()


## Makes the first the server of the second.
static func link(server: MultiplayerAPI, client: MultiplayerAPI, dice_seed: int) -> void:
	var ends: Array[FlakyPeer] = [FlakyPeer.new(), FlakyPeer.new()]
	for index in 2:
		ends[index]._id = index + 1
		ends[index]._dice.seed = dice_seed + index
		ends[index]._outbox = ends[1 - index]._inbox
	server.multiplayer_peer = ends[0]
	client.multiplayer_peer = ends[1]
	for end in ends:
		end.peer_connected.emit(end._get_packet_peer())


func _put_packet_script(packet: PackedByteArray) -> Error:
	if _dice.randf() < REFUSED:
		return ERR_OUT_OF_MEMORY
	if _dice.randf() >= LOST:
		_outbox.append(packet)
	return OK


func _get_packet_script() -> PackedByteArray:
	return _inbox.pop_front()


func _get_available_packet_count() -> int:
	return _inbox.size()


func _get_packet_peer() -> int:
	return 3 - _id


func _get_unique_id() -> int:
	return _id


func _get_connection_status() -> ConnectionStatus:
	return CONNECTION_CONNECTED


func _get_packet_channel() -> int:
	return 0


func _get_packet_mode() -> TransferMode:
	return TRANSFER_MODE_RELIABLE


func _set_transfer_channel(_channel: int) -> void:
	pass


func _set_transfer_mode(_mode: TransferMode) -> void:
	pass


func _set_target_peer(_peer: int) -> void:
	pass


func _poll() -> void:
	pass
