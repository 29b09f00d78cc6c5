extends CombatManagerBase
## The CombatManager autoload of a project that has none of its own.
