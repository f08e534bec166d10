<!-- Four sprawling legs. Each hip sweeps its leg round, and each knee lifts or lowers a foot.
     Lengths are in metres, angles in degrees; x is ahead, y is left and z is up. -->
<mujoco model="quad">
  <default>
    <!-- Bus servos of the XL430's class: 1.5 N m and 6.4 rad/s.
         Damping is the stall torque over the top speed; frictionloss is the gears' dry friction. -->
    <joint damping="0.234" armature="0.004" frictionloss="0.03"/>
    <position kp="12" forcerange="-1.5 1.5" inheritrange="1"/>
    <!-- Backlash: a second, free hinge on the same axis gives 1 degree of play. -->
    <default class="play">
      <joint range="-0.5 0.5" damping="0" armature="0" frictionloss="0"/>
    </default>
    <!-- Parts touch the floor but not each other. Trim is only drawn. -->
    <geom conaffinity="0" friction="0.4" rgba="0.93 0.93 0.9 1"/>
    <default class="trim"><geom contype="0" mass="0" rgba="0.13 0.14 0.17 1"/></default>
    <!-- One leg, pointing along its own x axis. All four share it. -->
    <default class="hip"><joint axis="0 0 1" range="-32 32"/></default>
    <default class="knee"><joint axis="0 1 0" range="-22 22"/></default>
    <default class="thigh"><geom type="capsule" size="0.014" fromto="0 0 0 0.05 0 0" mass="0.02" contype="0"/></default>
    <default class="servo"><geom type="cylinder" size="0.017" fromto="0 -0.018 0 0 0.018 0" mass="0.055" contype="0" rgba="0.13 0.14 0.17 1"/></default>
    <default class="arch"><geom type="capsule" size="0.011" fromto="0 0 0 0.06 0 0.015" mass="0.01" contype="0" rgba="0.95 0.42 0.13 1"/></default>
    <default class="shin"><geom type="capsule" size="0.009" fromto="0.06 0 0.015 0.09 0 -0.085" mass="0.012"/></default>
    <default class="foot"><geom size="0.014" pos="0.092 0 -0.092" mass="0.006" friction="0.9" rgba="0.13 0.14 0.17 1"/></default>
  </default>

  <worldbody>
    <!-- A contact takes the larger friction of its two shapes, so the rubber feet grip best. -->
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1" rgba="0.8 0.8 0.8 1"/>
    <body name="trunk" pos="0 0 0.106">
      <freejoint/>
      <geom type="box" size="0.08 0.048 0.019" mass="0.52" rgba="0.95 0.42 0.13 1"/>
      <geom class="trim" type="ellipsoid" size="0.072 0.044 0.024" pos="0 0 0.019" rgba="0.93 0.93 0.9 1"/>
      <geom class="trim" size="0.009" pos="0.08 0.017 0.004"/>
      <geom class="trim" size="0.009" pos="0.08 -0.017 0.004"/>
      <!-- Front left, front right, rear left, rear right. -->
      <body name="fl_thigh" pos="0.07 0.048 0" euler="0 0 55">
        <joint name="fl_hip" class="hip"/>
        <joint name="fl_hip_play" class="play" axis="0 0 1"/>
        <geom class="thigh"/>
        <body name="fl_shin" pos="0.05 0 0">
          <joint name="fl_knee" class="knee"/>
          <joint name="fl_knee_play" class="play" axis="0 1 0"/>
          <geom class="servo"/> <geom class="arch"/> <geom class="shin"/>
          <geom name="fl_foot" class="foot"/>
        </body>
      </body>
      <body name="fr_thigh" pos="0.07 -0.048 0" euler="0 0 -55">
        <joint name="fr_hip" class="hip"/>
        <joint name="fr_hip_play" class="play" axis="0 0 1"/>
        <geom class="thigh"/>
        <body name="fr_shin" pos="0.05 0 0">
          <joint name="fr_knee" class="knee"/>
          <joint name="fr_knee_play" class="play" axis="0 1 0"/>
          <geom class="servo"/> <geom class="arch"/> <geom class="shin"/>
          <geom name="fr_foot" class="foot"/>
        </body>
      </body>
      <body name="rl_thigh" pos="-0.07 0.048 0" euler="0 0 125">
        <joint name="rl_hip" class="hip"/>
        <joint name="rl_hip_play" class="play" axis="0 0 1"/>
        <geom class="thigh"/>
        <body name="rl_shin" pos="0.05 0 0">
          <joint name="rl_knee" class="knee"/>
          <joint name="rl_knee_play" class="play" axis="0 1 0"/>
          <geom class="servo"/> <geom class="arch"/> <geom class="shin"/>
          <geom name="rl_foot" class="foot"/>
        </body>
      </body>
      <body name="rr_thigh" pos="-0.07 -0.048 0" euler="0 0 -125">
        <joint name="rr_hip" class="hip"/>
        <joint name="rr_hip_play" class="play" axis="0 0 1"/>
        <geom class="thigh"/>
        <body name="rr_shin" pos="0.05 0 0">
          <joint name="rr_knee" class="knee"/>
          <joint name="rr_knee_play" class="play" axis="0 1 0"/>
          <geom class="servo"/> <geom class="arch"/> <geom class="shin"/>
          <geom name="rr_foot" class="foot"/>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="fl_hip" joint="fl_hip"/>
    <position name="fl_knee" joint="fl_knee"/>
    <position name="fr_hip" joint="fr_hip"/>
    <position name="fr_knee" joint="fr_knee"/>
    <position name="rl_hip" joint="rl_hip"/>
    <position name="rl_knee" joint="rl_knee"/>
    <position name="rr_hip" joint="rr_hip"/>
    <position name="rr_knee" joint="rr_knee"/>
  </actuator>
</mujoco>
