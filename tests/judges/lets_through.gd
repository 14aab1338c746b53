# Asks the exported rules about every door rule and monster.
extends SceneTree

const Rules := preload("res://constants.gd")


func _init() -> void:
	var seen: Dictionary = {}
	for rule in Rules.DOOR_RULES:
		seen[rule] = {}
		for monster in Rules.MONSTERS:
			seen[rule][monster] = Rules.lets_monster_through(rule, monster)
	print("SEEN ", Marshalls.utf8_to_base64(JSON.print(seen)))
	quit()
