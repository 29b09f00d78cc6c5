extends SceneTree
## A client of the online suite, in a process of its own.
## It ends with its server, or after a minute.


func _initialize():
	var peer = ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", int(Room.argument("port")))
	get_multiplayer().multiplayer_peer = peer
	get_multiplayer().server_disconnected.connect(quit)
	create_timer(60).timeout.connect(quit)
	root.add_child(preload("online_field.gd").new())
