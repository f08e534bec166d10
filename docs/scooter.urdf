<?xml version="1.0"?>
<!-- A matchbox on skids with a two-servo arm, as it might leave a CAD program: shapes and masses,
     but no floor, no motors and no standing pose. Metres, kilograms and radians. -->
<robot name="scooter">
  <link name="body">
    <inertial>
      <mass value="0.07"/>
      <inertia ixx="2e-5" iyy="4e-5" izz="5.5e-5" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><geometry><box size="0.08 0.055 0.02"/></geometry></collision>
    <contact><lateral_friction value="0.3"/></contact>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="body"/> <child link="arm"/>
    <origin xyz="0.04 0 0.015"/> <axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="0.5" effort="0" velocity="0"/>
  </joint>
  <link name="arm">
    <inertial>
      <origin xyz="0.04 0 0.01"/> <mass value="0.012"/>
      <inertia ixx="5e-7" iyy="4e-6" izz="4e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0.03 0 0.01" rpy="0 -0.32 0"/>
      <geometry><box size="0.06 0.012 0.008"/></geometry>
    </collision>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="arm"/> <child link="claw"/>
    <origin xyz="0.06 0 0.02"/> <axis xyz="0 1 0"/>
    <limit lower="-0.7" upper="0.7" effort="0" velocity="0"/>
  </joint>
  <link name="claw">
    <inertial>
      <origin xyz="0 0 -0.02"/> <mass value="0.004"/>
      <inertia ixx="7e-7" iyy="7e-7" izz="1e-7" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.018"/><geometry><cylinder radius="0.003" length="0.036"/></geometry></collision>
    <collision><origin xyz="0 0 -0.039"/><geometry><sphere radius="0.006"/></geometry></collision>
    <contact><lateral_friction value="1"/></contact>
  </link>
</robot>
