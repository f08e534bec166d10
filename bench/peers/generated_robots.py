"""Seeded MJCF robots that hang from the world, and between them use what the reader understands."""
import math
import random

BRACKET = (
    'vertex="0 0 0 .1 0 0 .1 .02 0 .02 .02 0 .02 .07 0 0 .07 0 '
    '0 0 .03 .1 0 .03 .1 .02 .03 .02 .02 .03 .02 .07 .03 0 .07 .03" '
    'face="2 1 0 3 2 0 4 3 0 5 4 0 6 7 8 6 8 9 6 9 10 6 10 11 0 1 7 0 7 6 '
    '1 2 8 1 8 7 2 3 9 2 9 8 3 4 10 3 10 9 4 5 11 4 11 10 5 0 6 5 6 11"'
)
# MuJoCo's limits are soft unless they are told otherwise, and ours are as hard as a step allows.
HARD = 'solref{0}=".001 1" solimp{0}=".999 .999 .001"'


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.unit = self.rng.choice((1, 180 / math.pi))
        self.joints: list[str] = []  # the hinges that nothing ties or drives yet
        self.actuators: list[str] = []
        self.bodies = 0

    def numbers(self, count: int, low: float, high: float, unit: float = 1) -> str:
        return " ".join(f"{unit * self.rng.uniform(low, high):.6g}" for _ in range(count))

    def maybe(self, text: str, chance: float = 0.4) -> str:
        return text if self.rng.random() < chance else ""

    def rotation(self) -> str:
        return self.rng.choice((
            "", f'quat="{self.numbers(4, -1, 1)}"', f'euler="{self.numbers(3, -1, 1, self.unit)}"',
            f'axisangle="{self.numbers(3, -1, 1)} {self.numbers(1, -2, 2, self.unit)}"',
            f'xyaxes="{self.numbers(6, -1, 1)}"', f'zaxis="{self.numbers(3, -1, 1)}"'))

    def framed(self, text: str) -> str:
        frame = f'<frame pos="{self.numbers(3, -0.04, 0.04)}" {self.rotation()}>{text}</frame>'
        return self.maybe(frame, 0.3) or text

    def geom(self) -> str:
        kind = self.rng.choice(("sphere", "capsule", "cylinder", "box", "ellipsoid", "mesh"))
        place = f'pos="{self.numbers(3, -0.06, 0.06)}" {self.rotation()} ' + self.maybe('class="turned"')
        shape = f'size="{self.numbers(3, 0.02, 0.05)}"'
        if kind == "mesh" or self.maybe("fitted", 0.2):
            shape = f'mesh="{self.rng.choice(("legacy", "exact", "convex"))}"'
        elif kind != "sphere" and self.maybe("between two points"):
            place = f'fromto="{self.numbers(6, -0.08, 0.08)}"'
        weight = self.rng.choice(("", f'mass="{self.numbers(1, 0.1, 0.5)}"', f'density="{self.numbers(1, 500, 2000)}"'))
        return self.framed(f'<geom type="{kind}" {shape} {place} {weight}/>')

    def joint(self, name: str) -> str:
        slide = self.maybe('type="slide" stiffness="60"', 0.15 if self.bodies > 1 else 0)  # or a planar base
        unit = 0.1 if slide else self.unit
        if not slide:
            self.joints.append(name)
        limits = self.rng.choice(("", "", 'range="3 3"', f'range="{-0.6 * unit} {0.7 * unit}"'))
        reference = self.maybe(f'ref="{self.numbers(1, -0.3, 0.3, unit)}"')
        spring = self.maybe(f'stiffness=".3" springref="{self.numbers(1, -0.3, 0.3, unit)}"')
        place = f'pos="{self.numbers(3, -0.03, 0.03)}" axis="{self.numbers(3, -1, 1)}"'
        return self.framed(f'<joint name="{name}" {place} {limits} {reference} {slide or spring}/>')

    def body(self, depth: int) -> str:
        self.bodies += 1
        name = f"b{self.bodies}"
        count = 1 if depth == 0 else self.rng.choice((0, 1, 1, 1, 2))
        parts = [self.joint(f"{name}_{index}") for index in range(count)]
        parts += [self.geom() for _ in range(self.rng.randint(1, 2))]
        inertia = f'diaginertia="{self.numbers(3, 2e-4, 3.9e-4)}" {self.rotation()}'
        parts.append(self.maybe(f'<inertial mass=".3" pos="{self.numbers(3, -0.05, 0.05)}" {inertia}/>', 0.3))
        parts += [self.framed(self.body(depth + 1)) for _ in range(self.rng.randint(1, 2) if depth < 3 else 0)]
        return f'<body name="{name}" pos="{self.numbers(3, -0.1, 0.1)}" {self.rotation()}>{"".join(parts)}</body>'

    def take(self) -> str:
        return self.joints.pop(self.rng.randrange(len(self.joints)))

    def actuator(self, target: str) -> None:
        name = f"a{len(self.actuators)}"
        kind = self.rng.choice((
            "motor", 'position kp="2"', 'position kp="1" kv=".05" timeconst=".1"', 'velocity kv=".05"',
            'position kp="1" dampratio=".7"', "position", 'general dyntype="filter" dynprm=".2" gainprm=".3"',
            'general gainprm=".3" biastype="affine" biasprm="0 0 -.04"'))
        limit = self.maybe('forcerange="-.15 .2"')
        gear = self.rng.choice((1, -0.8, 1.3))
        self.actuators.append(f'<{kind} name="{name}" {target} gear="{gear}" {limit}/>')

    def ties(self) -> str:
        tendons, equalities = [], []
        while len(self.joints) >= 2:
            name = f"t{len(self.joints)}"
            use = self.rng.choice(("range", "spring", "held", "pulled", "mimic", "lock", "driven", "driven"))
            if use == "driven":
                self.actuator(f'joint="{self.take()}"')
            elif use in ("lock", "mimic"):
                leader = f'joint2="{self.take()}" polycoef="0 -.7 0 0 0"' if use == "mimic" else ""
                equalities.append(f'<joint joint1="{self.take()}" {leader}/>')
            else:
                law = {"range": 'range="-.6 .6"', "spring": 'stiffness=".8" damping=".02" springlength="-.1 .1"'}
                terms = "".join(f'<joint joint="{self.take()}" coef="{self.rng.choice((1, -0.5, 0.7))}"/>'
                                for _ in range(self.rng.randint(2, min(3, len(self.joints)))))
                tendons.append(f'<fixed name="{name}" {law.get(use, "")}>{terms}</fixed>')
                if use == "held":
                    equalities.append(f'<tendon tendon1="{name}"/>')
                if use == "pulled":
                    self.actuator(f'tendon="{name}"')
        return (f'<tendon>{"".join(tendons)}</tendon><equality>{"".join(equalities)}</equality>'
                f'<actuator>{"".join(self.actuators)}</actuator>')

    def robot(self) -> str:
        compiler = " ".join((
            f'angle="{"radian" if self.unit == 1 else "degree"}"', self.maybe('eulerseq="zXy"'),
            self.maybe('fitaabb="true"'), self.maybe('settotalmass="5"'), self.maybe('boundinertia="2e-4"'),
            self.maybe('boundmass=".2"'), self.maybe('inertiafromgeom="true"', 0.2)))
        meshes = "".join(f'<mesh name="{method}" inertia="{method}" {BRACKET} scale="{self.numbers(3, 0.8, 1.3)}"/>'
                         for method in ("legacy", "exact", "convex"))
        shared = self.rng.choice(("", '<velocity kv=".06"/>', '<motor ctrlrange="-.2 .25"/>', '<position kp=".7"/>'))
        # MuJoCo 3.6 crashes on a convex mesh that nothing collides as, so the crate is one.
        return f"""<mujoco><compiler {compiler}/><option><flag contact="disable"/></option>
<default><joint damping=".02" armature=".001" {HARD.format("limit")}/>{shared}
<tendon {HARD.format("limit")}/><equality {HARD.format("")}/>
<default class="turned"><geom {self.rotation()}/></default>
<default class="unused"><muscle/></default></default>
<asset>{meshes}</asset><!-- the crate shares the total mass --->
<worldbody><body pos="2 0 0"><geom type="mesh" mesh="convex"/></body>{self.body(0)}</worldbody><!-- ties -->
{self.ties()}</mujoco>"""
