<!-- A sled with a digger's arm. It reaches out, plants the rubber tip and drags itself along,
     or pushes to go backward. Lengths are in metres, angles in degrees; x is ahead and z is up. -->
<mujoco model="crawler-a">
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
    <geom conaffinity="0" friction="0.3" rgba="0.96 0.72 0.12 1"/>
    <default class="trim"><geom contype="0" mass="0" rgba="0.13 0.14 0.17 1"/></default>
  </default>

  <worldbody>
    <!-- A contact takes the larger friction of its two shapes: the sled slides, the tip grips. -->
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1" rgba="0.8 0.8 0.8 1"/>
    <body name="sled" pos="0 0 0.018">
      <freejoint/>
      <geom type="box" size="0.075 0.055 0.018" mass="0.32"/>
      <geom class="trim" type="capsule" size="0.016" fromto="-0.065 0.058 -0.002 0.065 0.058 -0.002"/>
      <geom class="trim" type="capsule" size="0.016" fromto="-0.065 -0.058 -0.002 0.065 -0.058 -0.002"/>
      <geom class="trim" type="box" size="0.03 0.04 0.016" pos="-0.035 0 0.034" rgba="0.25 0.55 0.75 1"/>
      <geom class="trim" type="box" size="0.02 0.02 0.018" pos="0.045 0 0.03"/>
      <body name="boom" pos="0.05 0 0.037">
        <joint name="shoulder" axis="0 1 0" range="-25 25"/>
        <joint name="shoulder_play" axis="0 1 0" class="play"/>
        <geom type="capsule" size="0.01" fromto="0 0 0 0.1 0 0.05" mass="0.07"/>
        <body name="forearm" pos="0.1 0 0.05">
          <joint name="elbow" axis="0 1 0" range="-35 35"/>
          <joint name="elbow_play" axis="0 1 0" class="play"/>
          <geom class="trim" type="cylinder" size="0.015" fromto="0 -0.016 0 0 0.016 0"/>
          <geom type="capsule" size="0.007" fromto="0 0 0 0 0 -0.085" mass="0.015"/>
          <geom name="tip" size="0.012" pos="0 0 -0.092" mass="0.005" friction="1" rgba="0.85 0.2 0.17 1"/>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="shoulder" joint="shoulder"/>
    <position name="elbow" joint="elbow"/>
  </actuator>
</mujoco>
