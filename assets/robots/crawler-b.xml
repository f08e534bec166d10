<!-- A lizard with stiff legs and two servos in its waist. Twisting puts its weight on one diagonal
     pair of feet, and bending swings the other pair ahead. Lengths are in metres, angles in
     degrees; x is ahead, y is left and z is up. -->
<mujoco model="crawler-b">
  <default>
    <!-- Hobby servos of the MG996R's class: 1.08 N m and 6.2 rad/s.
         Damping is the stall torque over the top speed; frictionloss is the gears' dry friction. -->
    <joint damping="0.174" armature="0.003" frictionloss="0.02"/>
    <position kp="8" forcerange="-1.08 1.08" inheritrange="1"/>
    <!-- Backlash: a second, free hinge on the same axis gives 1.5 degrees of play. -->
    <default class="play">
      <joint range="-0.75 0.75" damping="0" armature="0" frictionloss="0"/>
    </default>
    <!-- Parts touch the floor but not each other. Trim is only drawn. -->
    <geom conaffinity="0" friction="0.8" rgba="0.13 0.62 0.66 1"/>
    <default class="trim"><geom contype="0" mass="0" rgba="0.13 0.14 0.17 1"/></default>
    <default class="leg"><geom type="capsule" size="0.008" mass="0.012" contype="0"/></default>
    <default class="foot"><geom size="0.012" mass="0.005" rgba="0.98 0.78 0.2 1"/></default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1" rgba="0.8 0.8 0.8 1"/>
    <body name="chest" pos="0 0 0.052">
      <freejoint/>
      <geom type="capsule" size="0.022" fromto="-0.03 0 0 0.02 0 0" mass="0.14"/>
      <geom class="trim" type="ellipsoid" size="0.032 0.022 0.016" pos="0.055 0 0.008" rgba="0.13 0.62 0.66 1"/>
      <geom class="trim" size="0.006" pos="0.066 0.015 0.018"/>
      <geom class="trim" size="0.006" pos="0.066 -0.015 0.018"/>
      <geom class="leg" fromto="0.01 0 0 0.01 0.075 -0.04"/>
      <geom class="leg" fromto="0.01 0 0 0.01 -0.075 -0.04"/>
      <geom name="fl_foot" class="foot" pos="0.01 0.075 -0.04"/>
      <geom name="fr_foot" class="foot" pos="0.01 -0.075 -0.04"/>
      <body name="waist" pos="-0.06 0 0">
        <joint name="bend" axis="0 0 1" range="-35 35"/>
        <joint name="bend_play" axis="0 0 1" class="play"/>
        <geom type="cylinder" size="0.018 0.022" mass="0.06" contype="0" rgba="0.13 0.14 0.17 1"/>
        <body name="hips">
          <!-- This servo has half the speed, or twisting would throw the body off the ground. -->
          <joint name="twist" axis="1 0 0" range="-15 15" damping="0.348" armature="0.012"/>
          <joint name="twist_play" axis="1 0 0" class="play"/>
          <geom type="capsule" size="0.022" fromto="-0.03 0 0 -0.08 0 0" mass="0.14"/>
          <geom class="trim" type="ellipsoid" size="0.06 0.011 0.011" pos="-0.12 0 0" rgba="0.13 0.62 0.66 1"/>
          <geom class="leg" fromto="-0.07 0 0 -0.07 0.075 -0.04"/>
          <geom class="leg" fromto="-0.07 0 0 -0.07 -0.075 -0.04"/>
          <geom name="rl_foot" class="foot" pos="-0.07 0.075 -0.04"/>
          <geom name="rr_foot" class="foot" pos="-0.07 -0.075 -0.04"/>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="bend" joint="bend"/>
    <position name="twist" joint="twist"/>
  </actuator>
</mujoco>
