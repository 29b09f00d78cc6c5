class_name SkillBook
## The skills of the tactics room, as the properties that each `GridSkill` is given.

const SKILLS := {
	"Move":
	{
		"max_range": 5,
		"by_route": true,
		"metric": GridSkill.METRIC_EUCLIDEAN,
		"target_type": GridSkill.TARGET_EMPTY,
		"cost": 2
	},
	"Arrow":
	{
		"min_range": 2,
		"max_range": 4,
		"metric": GridSkill.METRIC_EUCLIDEAN,
		"cost": 2,
		"effects": [-2]
	},
	"Fireball":
	{
		"max_range": 7,
		"metric": GridSkill.METRIC_EUCLIDEAN,
		"target_type": GridSkill.TARGET_ANY,
		"area": GridSkill.AREA_CIRCLE,
		"area_size": 2,
		"walls_shelter": true,
		"cost": 2,
		"cooldown": 2,
		"effects": [-4]
	},
	"Lance":
	{
		"target_type": GridSkill.TARGET_ANY,
		"area": GridSkill.AREA_LINE,
		"area_size": 4,
		"cost": 2,
		"effects": [-4]
	},
	"Breath":
	{
		"target_type": GridSkill.TARGET_ANY,
		"area": GridSkill.AREA_CONE,
		"area_size": 3,
		"walls_shelter": true,
		"cost": 2,
		"cooldown": 2,
		"effects": [-3]
	},
	"Mend":
	{
		"max_range": 3,
		"target_type": GridSkill.TARGET_ALLY,
		"ignore_cover": true,
		"cooldown": 3,
		"effects": [4]
	},
	"Club": {"metric": GridSkill.METRIC_CHEBYSHEV, "cost": 2, "effects": [-5]},
}
## Only the ogre has a club.
const PLAYERS: PackedStringArray = ["Move", "Arrow", "Fireball", "Lance", "Breath", "Mend"]


static func make_all() -> Dictionary[String, GridSkill]:
	var skills: Dictionary[String, GridSkill] = {}
	for title: String in SKILLS:
		skills[title] = GridSkill.new()
		skills[title].resource_name = title
		for key: String in SKILLS[title]:
			skills[title].set(key, SKILLS[title][key])
	return skills
