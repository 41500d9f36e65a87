from boxcars.kit.rule import CORE, Rule

rule = Rule(CORE, "Core")
