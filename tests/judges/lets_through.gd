# Asks the exported rules about every door rule and monster.
extends SceneTree

const Rules := preload("res://rules.gd")


func _initialize() -> void:
	var seen: Dictionary = {}
	for rule: String in Rules.DOOR_RULES:
		seen[rule] = {}
		for monster: String in Rules.MONSTERS:
			seen[rule][monster] = Rules.lets_monster_through(rule, monster)
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
