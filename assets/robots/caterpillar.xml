<!-- Nine segments and no legs. Every joint bends up and down, and a hump that runs along the body
     carries it forward. Lengths are in metres, angles in degrees; x is ahead and z is up. -->
<mujoco model="caterpillar">
  <default>
    <!-- Small, slow servos: 0.4 N m and 4 rad/s. With much stronger ones it learns to rear and leap.
         Damping is the stall torque over the top speed; frictionloss is the gears' dry friction. -->
    <joint axis="0 1 0" range="-28 28" damping="0.1" armature="0.002" frictionloss="0.02"/>
    <position kp="3" forcerange="-0.4 0.4" inheritrange="1"/>
    <!-- Backlash: a second, free hinge on the same axis gives 1.5 degrees of play. -->
    <default class="play">
      <joint range="-0.75 0.75" damping="0" armature="0" frictionloss="0"/>
    </default>
    <!-- Parts touch the floor but not each other. Trim is only drawn. -->
    <geom conaffinity="0" friction="0.7" rgba="0.4 0.72 0.2 1"/>
    <default class="trim"><geom contype="0" mass="0" rgba="0.13 0.14 0.17 1"/></default>
    <!-- A segment lies across the body, which keeps it from rolling over. -->
    <default class="fore"><geom type="capsule" size="0.028" fromto="0.03 -0.035 0 0.03 0.035 0" mass="0.07"/></default>
    <default class="hind"><geom type="capsule" size="0.028" fromto="-0.03 -0.035 0 -0.03 0.035 0" mass="0.07"/></default>
    <default class="spine"><geom type="cylinder" size="0.016" fromto="0 -0.03 0 0 0.03 0" contype="0" mass="0" rgba="0.98 0.82 0.2 1"/></default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1" rgba="0.8 0.8 0.8 1"/>
    <!-- The chain grows both ways from the middle, whose travel is the robot's. -->
    <body name="middle" pos="0 0 0.028">
      <freejoint/>
      <geom type="capsule" size="0.028" fromto="0 -0.035 0 0 0.035 0" mass="0.07"/>
      <body name="fore1" pos="0.03 0 0">
        <joint name="fore1"/> <joint name="fore1_play" class="play"/>
        <geom class="spine"/> <geom class="fore" rgba="0.2 0.52 0.25 1"/>
        <body name="fore2" pos="0.06 0 0">
          <joint name="fore2"/> <joint name="fore2_play" class="play"/>
          <geom class="spine"/> <geom class="fore"/>
          <body name="fore3" pos="0.06 0 0">
            <joint name="fore3"/> <joint name="fore3_play" class="play"/>
            <geom class="spine"/> <geom class="fore" rgba="0.2 0.52 0.25 1"/>
            <body name="head" pos="0.06 0 0">
              <joint name="fore4"/> <joint name="fore4_play" class="play"/>
              <geom class="spine"/> <geom class="fore" rgba="0.88 0.25 0.18 1"/>
              <geom class="trim" size="0.008" pos="0.051 0.02 0.014"/>
              <geom class="trim" size="0.008" pos="0.051 -0.02 0.014"/>
            </body>
          </body>
        </body>
      </body>
      <body name="hind1" pos="-0.03 0 0">
        <joint name="hind1"/> <joint name="hind1_play" class="play"/>
        <geom class="spine"/> <geom class="hind" rgba="0.2 0.52 0.25 1"/>
        <body name="hind2" pos="-0.06 0 0">
          <joint name="hind2"/> <joint name="hind2_play" class="play"/>
          <geom class="spine"/> <geom class="hind"/>
          <body name="hind3" pos="-0.06 0 0">
            <joint name="hind3"/> <joint name="hind3_play" class="play"/>
            <geom class="spine"/> <geom class="hind" rgba="0.2 0.52 0.25 1"/>
            <body name="tail" pos="-0.06 0 0">
              <joint name="hind4"/> <joint name="hind4_play" class="play"/>
              <geom class="spine"/> <geom class="hind"/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="fore4" joint="fore4"/>
    <position name="fore3" joint="fore3"/>
    <position name="fore2" joint="fore2"/>
    <position name="fore1" joint="fore1"/>
    <position name="hind1" joint="hind1"/>
    <position name="hind2" joint="hind2"/>
    <position name="hind3" joint="hind3"/>
    <position name="hind4" joint="hind4"/>
  </actuator>
</mujoco>
