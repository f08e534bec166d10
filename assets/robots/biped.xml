<!-- Two legs with flat feet, on 12 servos. Made by `gaitlab new biped`, and yours to edit.
     Thigh 103 mm, shin 103 mm, trunk 75 by 90 mm.
     It weighs 1244 g: servos 660, plastic 412, battery 147, board 25.
     Lengths are in metres, angles in degrees; x is ahead, y is left and z is up.
     It stands with every joint at 0, so fit the horns with the servos centred. -->
<mujoco model="biped">
  <default>
    <!-- Only shapes with a contype touch the floor. -->
    <geom contype="0" conaffinity="0" friction="0.3" rgba="0.93 0.93 0.9 1"/>
    <!-- sts3215: 1.91 N m at stall, 5.45 rad/s unloaded. Damping sets that top speed,
         armature is the rotor's inertia, and frictionloss the gears' friction. -->
    <default class="servo">
      <joint damping="0.34092" armature="0.0284" frictionloss="0.052"/>
      <position kp="17.8" kv="0" forcerange="-1.91 1.91" inheritrange="1"/>
      <geom type="box" size="0.0226 0.01235 0.0175" mass="0.055" rgba="0.13 0.14 0.17 1"/>
    </default>
    <default class="bar"><geom type="capsule" size="0.00962"/></default>
    <default class="eye"><geom size="0.0126" mass="0" rgba="0.1 0.1 0.1 1"/></default>
    <!-- Rubber soles, which also bump into each other. -->
    <default class="foot">
      <geom type="box" size="0.0575 0.0325 0.004" contype="3" conaffinity="2" friction="0.9" rgba="0.95 0.42 0.13 1"/>
    </default>
  </default>

  <worldbody>
    <light pos="0 0 3" directional="true"/>
    <geom name="floor" type="plane" size="0 0 1" contype="1" conaffinity="1" rgba="0.8 0.8 0.8 1"/>
    <body name="trunk" pos="0 0 0.25">
      <freejoint/>
      <geom name="frame" type="box" size="0.0375 0.05735 0.0375" pos="0 0 0.048" mass="0.06992" contype="1" rgba="0.95 0.42 0.13 1"/>
      <geom name="battery" type="box" size="0.0225 0.03154 0.01295" pos="0 0 0.0855" mass="0.147"/>
      <geom name="board" type="box" size="0.01688 0.02581 0.002" pos="0 0 0.10045" mass="0.025" rgba="0.05 0.5 0.55 1"/>
      <geom class="eye" pos="0.0375 0.02007 0.05925"/>
      <geom class="eye" pos="0.0375 -0.02007 0.05925"/>
      <!-- Each body is a joint, its servo's case, and the plastic that it moves. -->
      <body name="left_pelvis" pos="0 0.045 0">
        <joint name="left_hip_yaw" class="servo" axis="0 0 1" range="-30 30"/>
        <geom class="servo" pos="-0.0113 0 0" xyaxes="-1 0 0 0 -1 0"/>
        <geom class="bar" fromto="0 0 0 0 0 -0.035" mass="0.01894"/>
        <body name="left_hip" pos="0 0 -0.035">
          <joint name="left_hip_roll" class="servo" axis="1 0 0" range="-25 25"/>
          <geom class="servo" pos="-0.02985 0 -0.0113" xyaxes="0 0 -1 0 1 0"/>
          <geom size="0.0111" mass="0.011"/>
          <body name="left_thigh" pos="0 0 0">
            <joint name="left_hip_pitch" class="servo" axis="0 1 0" range="-55 55"/>
            <geom class="servo" pos="0.00416 0 -0.01051" xyaxes="0.36841 0 -0.92966 -0.92966 0 -0.36841"/>
            <geom class="bar" fromto="0 0 0 0.03781 0 -0.0954" mass="0.03429"/>
            <body name="left_shin" pos="0.03781 0 -0.0954">
              <joint name="left_knee" class="servo" axis="0 1 0" range="-40 70"/>
              <geom class="servo" pos="-0.0043 0 -0.01045" xyaxes="-0.38078 0 -0.92466 -0.92466 0 0.38078"/>
              <geom class="bar" fromto="0 0 0 -0.03908 0 -0.09489" mass="0.03429"/>
              <body name="left_ankle" pos="-0.03908 0 -0.09489">
                <joint name="left_ankle_pitch" class="servo" axis="0 1 0" range="-45 45"/>
                <geom class="servo" pos="0 0 0.0113" xyaxes="0 0 1 1 0 0"/>
                <geom size="0.0111" mass="0.011"/>
                <body name="left_foot" pos="0 0 0">
                  <joint name="left_ankle_roll" class="servo" axis="1 0 0" range="-25 25"/>
                  <geom class="servo" pos="-0.02985 0 0.0113" xyaxes="0 0 1 0 -1 0"/>
                  <geom name="left_foot" class="foot" pos="0 0 -0.0207" mass="0.06149"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_pelvis" pos="0 -0.045 0">
        <joint name="right_hip_yaw" class="servo" axis="0 0 1" range="-30 30"/>
        <geom class="servo" pos="-0.0113 0 0" xyaxes="-1 0 0 0 -1 0"/>
        <geom class="bar" fromto="0 0 0 0 0 -0.035" mass="0.01894"/>
        <body name="right_hip" pos="0 0 -0.035">
          <joint name="right_hip_roll" class="servo" axis="1 0 0" range="-25 25"/>
          <geom class="servo" pos="-0.02985 0 -0.0113" xyaxes="0 0 -1 0 1 0"/>
          <geom size="0.0111" mass="0.011"/>
          <body name="right_thigh" pos="0 0 0">
            <joint name="right_hip_pitch" class="servo" axis="0 1 0" range="-55 55"/>
            <geom class="servo" pos="0.00416 0 -0.01051" xyaxes="0.36841 0 -0.92966 -0.92966 0 -0.36841"/>
            <geom class="bar" fromto="0 0 0 0.03781 0 -0.0954" mass="0.03429"/>
            <body name="right_shin" pos="0.03781 0 -0.0954">
              <joint name="right_knee" class="servo" axis="0 1 0" range="-40 70"/>
              <geom class="servo" pos="-0.0043 0 -0.01045" xyaxes="-0.38078 0 -0.92466 -0.92466 0 0.38078"/>
              <geom class="bar" fromto="0 0 0 -0.03908 0 -0.09489" mass="0.03429"/>
              <body name="right_ankle" pos="-0.03908 0 -0.09489">
                <joint name="right_ankle_pitch" class="servo" axis="0 1 0" range="-45 45"/>
                <geom class="servo" pos="0 0 0.0113" xyaxes="0 0 1 1 0 0"/>
                <geom size="0.0111" mass="0.011"/>
                <body name="right_foot" pos="0 0 0">
                  <joint name="right_ankle_roll" class="servo" axis="1 0 0" range="-25 25"/>
                  <geom class="servo" pos="-0.02985 0 0.0113" xyaxes="0 0 1 0 -1 0"/>
                  <geom name="right_foot" class="foot" pos="0 0 -0.0207" mass="0.06149"/>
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
    <text name="gaitlab:servo:*" data="backlash=1deg, resolution=0.088deg, delay=4ms, reports-position=on"/>
    <text name="gaitlab:imu" data="on"/>
  </custom>

  <keyframe>
    <key name="stand" qpos="0 0 0.25 1 0 0 0  0 0 0 0 0 0  0 0 0 0 0 0"/>
  </keyframe>
</mujoco>
