<!-- Two legs with flat feet, on 12 servos. Made by `gaitlab new biped`, and yours to edit.
     Thigh 75 mm, shin 75 mm, trunk 57 by 68 mm.
     It weighs 1232 g: servos 686, plastic 368, battery 152, board 25.
     Lengths are in metres, angles in degrees; x is ahead, y is left and z is up.
     It stands with every joint at 0, so fit the horns with the servos centred. -->
<mujoco model="biped">
  <default>
    <!-- Only shapes with a contype touch the floor. -->
    <geom contype="0" conaffinity="0" friction="0.3" rgba="0.93 0.93 0.9 1"/>
    <!-- xl430: 1.5 N m at stall, 6.4 rad/s unloaded. Damping sets that top speed,
         armature is the rotor's inertia, and frictionloss the gears' friction. -->
    <default class="servo">
      <joint damping="0.22656" armature="0.004" frictionloss="0.05"/>
      <position kp="6" kv="0" forcerange="-1.5 1.5" inheritrange="1"/>
      <geom type="box" size="0.02325 0.01425 0.017" mass="0.0572" rgba="0.13 0.14 0.17 1"/>
    </default>
    <default class="bar"><geom type="capsule" size="0.00732"/></default>
    <default class="eye"><geom size="0.0107" mass="0" rgba="0.1 0.1 0.1 1"/></default>
    <!-- Rubber soles, which also bump into each other. -->
    <default class="foot">
      <geom type="box" size="0.0437 0.0247 0.00304" contype="3" conaffinity="2" friction="0.9" rgba="0.95 0.42 0.13 1"/>
    </default>
  </default>

  <worldbody>
    <light pos="0 0 3" directional="true"/>
    <geom name="floor" type="plane" size="0 0 1" contype="1" conaffinity="1" rgba="0.8 0.8 0.8 1"/>
    <body name="trunk" pos="0 0 0.18993">
      <freejoint/>
      <geom name="frame" type="box" size="0.0285 0.04845 0.0285" pos="0 0 0.03705" mass="0.05052" contype="1" rgba="0.95 0.42 0.13 1"/>
      <geom name="battery" type="box" size="0.0171 0.02665 0.02089" pos="0 0 0.06555" mass="0.1523"/>
      <geom name="board" type="box" size="0.01283 0.0218 0.002" pos="0 0 0.08844" mass="0.025" rgba="0.05 0.5 0.55 1"/>
      <geom class="eye" pos="0.0285 0.01696 0.0456"/>
      <geom class="eye" pos="0.0285 -0.01696 0.0456"/>
      <!-- Each body is a joint, its servo's case, and the plastic that it moves. -->
      <body name="left_pelvis" pos="0 0.0342 0">
        <joint name="left_hip_yaw" class="servo" axis="0 0 1" range="-30 30"/>
        <geom class="servo" pos="-0.01163 0 0" xyaxes="-1 0 0 0 -1 0"/>
        <geom class="bar" fromto="0 0 0 0 0 -0.0285" mass="0.02005"/>
        <body name="left_hip" pos="0 0 -0.0285">
          <joint name="left_hip_roll" class="servo" axis="1 0 0" range="-25 25"/>
          <geom class="servo" pos="-0.03125 0 -0.01163" xyaxes="0 0 -1 0 1 0"/>
          <geom size="0.0128" mass="0.01144"/>
          <body name="left_thigh" pos="0 0 0">
            <joint name="left_hip_pitch" class="servo" axis="0 1 0" range="-55 55"/>
            <geom class="servo" pos="0.004 0 -0.01092" xyaxes="0.34408 0 -0.93894 -0.93894 0 -0.34408"/>
            <geom class="bar" fromto="0 0 0 0.02574 0 -0.07023" mass="0.03404"/>
            <body name="left_shin" pos="0.02574 0 -0.07023">
              <joint name="left_knee" class="servo" axis="0 1 0" range="-40 70"/>
              <geom class="servo" pos="-0.00471 0 -0.01063" xyaxes="-0.40474 0 -0.91443 -0.91443 0 0.40474"/>
              <geom class="bar" fromto="0 0 0 -0.03027 0 -0.0684" mass="0.03404"/>
              <body name="left_ankle" pos="-0.03027 0 -0.0684">
                <joint name="left_ankle_pitch" class="servo" axis="0 1 0" range="-45 45"/>
                <geom class="servo" pos="0 0 0.01163" xyaxes="0 0 1 1 0 0"/>
                <geom size="0.0128" mass="0.01144"/>
                <body name="left_foot" pos="0 0 0">
                  <joint name="left_ankle_roll" class="servo" axis="1 0 0" range="-25 25"/>
                  <geom class="servo" pos="-0.03125 0 0.01163" xyaxes="0 0 1 0 -1 0"/>
                  <geom name="left_foot" class="foot" pos="0 0 -0.01976" mass="0.04793"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_pelvis" pos="0 -0.0342 0">
        <joint name="right_hip_yaw" class="servo" axis="0 0 1" range="-30 30"/>
        <geom class="servo" pos="-0.01163 0 0" xyaxes="-1 0 0 0 -1 0"/>
        <geom class="bar" fromto="0 0 0 0 0 -0.0285" mass="0.02005"/>
        <body name="right_hip" pos="0 0 -0.0285">
          <joint name="right_hip_roll" class="servo" axis="1 0 0" range="-25 25"/>
          <geom class="servo" pos="-0.03125 0 -0.01163" xyaxes="0 0 -1 0 1 0"/>
          <geom size="0.0128" mass="0.01144"/>
          <body name="right_thigh" pos="0 0 0">
            <joint name="right_hip_pitch" class="servo" axis="0 1 0" range="-55 55"/>
            <geom class="servo" pos="0.004 0 -0.01092" xyaxes="0.34408 0 -0.93894 -0.93894 0 -0.34408"/>
            <geom class="bar" fromto="0 0 0 0.02574 0 -0.07023" mass="0.03404"/>
            <body name="right_shin" pos="0.02574 0 -0.07023">
              <joint name="right_knee" class="servo" axis="0 1 0" range="-40 70"/>
              <geom class="servo" pos="-0.00471 0 -0.01063" xyaxes="-0.40474 0 -0.91443 -0.91443 0 0.40474"/>
              <geom class="bar" fromto="0 0 0 -0.03027 0 -0.0684" mass="0.03404"/>
              <body name="right_ankle" pos="-0.03027 0 -0.0684">
                <joint name="right_ankle_pitch" class="servo" axis="0 1 0" range="-45 45"/>
                <geom class="servo" pos="0 0 0.01163" xyaxes="0 0 1 1 0 0"/>
                <geom size="0.0128" mass="0.01144"/>
                <body name="right_foot" pos="0 0 0">
                  <joint name="right_ankle_roll" class="servo" axis="1 0 0" range="-25 25"/>
                  <geom class="servo" pos="-0.03125 0 0.01163" xyaxes="0 0 1 0 -1 0"/>
                  <geom name="right_foot" class="foot" pos="0 0 -0.01976" mass="0.04793"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="left_hip_yaw" joint="left_hip_yaw" class="servo"/>
    <position name="left_hip_roll" joint="left_hip_roll" class="servo"/>
    <position name="left_hip_pitch" joint="left_hip_pitch" class="servo"/>
    <position name="left_knee" joint="left_knee" class="servo"/>
    <position name="left_ankle_pitch" joint="left_ankle_pitch" class="servo"/>
    <position name="left_ankle_roll" joint="left_ankle_roll" class="servo"/>
    <position name="right_hip_yaw" joint="right_hip_yaw" class="servo"/>
    <position name="right_hip_roll" joint="right_hip_roll" class="servo"/>
    <position name="right_hip_pitch" joint="right_hip_pitch" class="servo"/>
    <position name="right_knee" joint="right_knee" class="servo"/>
    <position name="right_ankle_pitch" joint="right_ankle_pitch" class="servo"/>
    <position name="right_ankle_roll" joint="right_ankle_roll" class="servo"/>
  </actuator>

  <!-- What MJCF has no words for. gaitlab reads it, and MuJoCo passes over it. -->
  <custom>
    <text name="gaitlab:servo:*" data="backlash=0.5deg, resolution=0.088deg, delay=4ms, reports-position=on"/>
    <text name="gaitlab:imu" data="on"/>
  </custom>

  <keyframe>
    <key name="stand" qpos="0 0 0.18993 1 0 0 0  0 0 0 0 0 0  0 0 0 0 0 0"/>
  </keyframe>
</mujoco>
