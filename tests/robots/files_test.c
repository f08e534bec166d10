// Meshes, paths, encodings, limits, and the copy of a robot that a run keeps.
#include "tests/robots/support.h"

#include "base/random.h"
#include "robots/mass.h"
#include "robots/mesh.h"

#include <iconv.h>

static const char *mesh_robot(const char *path, const char *mesh, const char *scale, int copies)
{
    char *collisions = gait_format("%s", "");
    for (int i = 0; i < copies; i++) {
        char *more = gait_format("%s<collision><origin xyz='0 %d 0'/><geometry><mesh filename='%s' "
                                 "scale='%s'/></geometry></collision>",
                                 collisions, i, mesh, scale);
        free(collisions);
        collisions = more;
    }
    path = written(
        path,
        "<robot name='r'><link name='a'><inertial><mass value='1'/></inertial>%s</link></robot>",
        collisions);
    free(collisions);
    return path;
}

static const gait_shape *only_solid(const gait_robot *robot)
{
    int count = 0, found = 0;
    for (int i = 0; i < robot->shape_count; i++)
        if (robot->shapes[i].solid) {
            found = i;
            count++;
        }
    assert_int_equal(count, 1);
    return &robot->shapes[found];
}

static void assert_reach(const char *path, gait_vec3 direction, double reach)
{
    gait_robot *robot = load(path);
    const gait_vec3 point = gait_shape_reach(robot, only_solid(robot), GAIT_ORIGIN, direction);
    assert_near(gait_dot(point, direction), reach, 1e-6);
    gait_robot_destroy(robot);
}

static void write_stl(const char *name, bool binary)
{
    static const float corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
    FILE *file = fopen(scratch_path(name), "wb");
    fprintf(file, "%-79s\n", "solid though it may be binary");
    if (binary)
        fwrite(&(uint32_t){4}, 4, 1, file);
    for (int i = 0; i < 4; i++) {
        const float *a = corners[i], *b = corners[(i + 1) % 4], *c = corners[(i + 2) % 4];
        const float facet[13] = {0, 0, 0, a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]};
        if (binary)
            fwrite(facet, 50, 1, file);
        else
            fprintf(file,
                    "facet normal 0 0 0\nouter loop\nvertex %g %g %g\nvertex %g %g %g\n"
                    "vertex %g %g %g\nendloop\nendfacet\n",
                    a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]);
    }
    fputs(binary ? "" : "endsolid\n", file);
    fclose(file);
}

static void every_mesh_format_keeps_its_axes_and_units(void **state)
{
    (void)state;
    write_stl("text.stl", false);
    write_stl("binary.STL", true);
    scratch_file(
        "part.dae",
        "<COLLADA version='1.4.1'><asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>"
        "<library_geometries><geometry id='g'><mesh><source id='s'>"
        "<float_array id='f' count='12'>0 0 0 2 0 0 0 4 0 0 0 6</float_array>"
        "<technique_common><accessor source='#f' count='4' stride='3'><param name='X'/>"
        "<param name='Y'/><param name='Z'/></accessor></technique_common></source>"
        "<vertices id='v'><input semantic='POSITION' source='#s'/></vertices>"
        "<triangles count='4'><input semantic='VERTEX' source='#v' offset='0'/>"
        "<p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles></mesh></geometry></library_geometries>"
        "<library_visual_scenes><visual_scene id='n'><node><instance_geometry url='#g'/>"
        "</node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#n'/></scene></COLLADA>");
    // Its own axes are kept unless the link's mass shows that its up axis was heeded.
    const char *dae = file_text(scratch_path("part.dae")), *up = strstr(dae, "Z_UP");
    written("tall.dae", "%.*sY%s", (int)(up - dae), dae, up + 1);
    for (int turned = 0; turned < 2; turned++)
        assert_reach(
            written(
                "r.urdf",
                "<robot><link name='a'><inertial><origin xyz='.25 %s'/><mass value='1'/></inertial>"
                "<collision><geometry><mesh "
                "filename='tall.dae'/></geometry></collision></link></robot>",
                turned ? "-.75 .5" : ".5 .75"),
            GAIT_Z_AXIS, turned ? 2 : 3);
    // With spare vertices, skipping the first three would give another solid and no error.
    scratch_file("terse.obj", "\xef\xbb\xbfv 0 0 3\nv .5 0 0\nv 0\t.5 0\nv -.5 0 0\n"
                              "v 1 0 9\nv 0 1 9\nv 1 1 8\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n");
    static const char *const meshes[] = {"text.stl", "binary.STL", "part.dae", "terse.obj"};
    for (int i = 0; i < GAIT_COUNT(meshes); i++)
        assert_reach(mesh_robot("r.urdf", meshes[i], "1 1 0.1", 1), GAIT_Z_AXIS, 0.3);
    assert_reach(mesh_robot("r.urdf", FIXTURE("cube.obj"), "-1 1 1", 1), GAIT_X_AXIS, -9);

    scratch_bytes("none.stl", (char[84]){0}, 84);
    assert_refused(mesh_robot("r.urdf", "none.stl", "1", 1), "r.urdf:1:", "is empty");
    scratch_bytes("cut.stl", (char[120]){[80] = 4}, 120);
    assert_refused(mesh_robot("r.urdf", "cut.stl", "1", 1), "r.urdf:1:", "export it again");
    scratch_file("lfs.stl", "version https://git-lfs.github.com/spec/v1\nsize 684\n");
    assert_refused(mesh_robot("r.urdf", "lfs.stl", "1", 1), "r.urdf:1:", "git lfs pull");
    scratch_file("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 4 3\n");
    assert_refused(mesh_robot("r.urdf", "flat.obj", "1", 1), "r.urdf:1:", "no volume");
}

static void mesh_paths_are_found_as_people_write_them(void **state)
{
    (void)state;
    gait_error error;
    assert_ok(gait_folder_make(scratch_path("犬 [1]/urdf"), &error), error);
    assert_ok(gait_folder_make(scratch_path("犬 [1]/meshes"), &error), error);
    write_stl("犬 [1]/meshes/Leg.STL", true);
    write_stl("犬 [1]/meshes/脚 100%.stl", true);
    static const char *const names[] = {"../meshes/Leg.STL",
                                        "meshes/Leg.STL",
                                        "..\\meshes\\leg.stl",
                                        "package://犬 [1]/meshes/Leg.STL",
                                        "package://renamed/meshes/Leg.STL",
                                        "package://dog/meshes/%4Ceg.STL",
                                        "file:///home/me/dog/meshes/%E8%84%9A%20100%25.stl",
                                        "meshes/脚 100%.stl",
                                        "file://$(find dog)/meshes/Leg.STL",
                                        "C:\\Users\\me\\dog\\meshes\\Leg.STL"};
    for (int i = 0; i < GAIT_COUNT(names); i++)
        assert_reach(mesh_robot("犬 [1]/urdf/r.urdf", names[i], "1", 1), GAIT_Y_AXIS, 2);
}

static void an_assembly_collides_as_one_hull(void **state)
{
    (void)state;
    assert_reach(mesh_robot("r.urdf", FIXTURE("cube.obj"), "1", 6), GAIT_Y_AXIS, 6);
}

static void a_mesh_gives_its_mass(void **state)
{
    (void)state;
    static const char *const methods[] = {"legacy", "exact", "convex"};
    for (int i = 0; i < GAIT_COUNT(methods); i++) {
        gait_robot *robot = load(written(
            "m.xml",
            "<mujoco><compiler meshdir='%s'/><asset><mesh file='cube.obj' scale='-.1 .2 .3' "
            "inertia='%s'/></asset><worldbody><body><freejoint/><geom type='mesh' mesh='cube'/>"
            "</body></worldbody></mujoco>",
            FIXTURE(""), methods[i]));
        assert_near(robot->mass, 48, 1e-9);
        assert_vector(robot->links[0].centre, -1, 0, 0);
        assert_near(robot->links[0].inertia[0][0], 48 * (0.04 + 0.09) / 3, 1e-9);
        gait_robot_destroy(robot);
    }
}

static void a_simplified_hull_is_closed_convex_and_close(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(1, 0);
    gait_vec3 points[3000];
    for (int i = 0; i < GAIT_COUNT(points); i++) { // a half cylinder with a flat sole
        const double angle = gait_rng_uniform(&rng, -1, GAIT_PI + 1);
        points[i] = (gait_vec3){cos(angle), i % 3 - 1, fmax(0, sin(angle))};
    }
    gait_mesh hull = gait_mesh_hull(points, GAIT_COUNT(points), GAIT_HULL_VERTICES);
    assert_in_range(hull.vertex_count, 8, GAIT_HULL_VERTICES);
    assert_int_equal(hull.triangle_count, 2 * hull.vertex_count - 4);
    for (int i = 0; i < hull.triangle_count; i++) {
        const gait_vec3 normal = gait_normalize(gait_mesh_normal(&hull, i));
        const gait_vec3 corner = hull.vertices[hull.triangles[i][0]];
        assert_near(gait_dot(gait_sub(gait_mesh_support(&hull, normal), corner), normal), 0, 1e-3);
    }
    assert_near(gait_mesh_support(&hull, (gait_vec3){0, 0, -1}).z, 0, 0);
    assert_near(gait_mesh_mass(&hull, true).mass, GAIT_PI, 0.03 * GAIT_PI);
    gait_mesh_free(&hull);
}

static const char *encoded(const char *text, const char *encoding)
{
    char bytes[1024], *in = (char *)text, *out = bytes;
    size_t left = strlen(text), room = sizeof bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    return scratch_bytes("saved.xml", bytes, (size_t)(out - bytes));
}

static void files_read_the_same_however_they_are_saved(void **state)
{
    (void)state;
    static const char *const ways[][2] = {
        {"", "UTF-8"},
        {"\xef\xbb\xbf<?xml version='1.0'?>\r\n", "UTF-8"},
        {"\n\n<?xml version='1.0'?><!-- ---- a rule ---- -->", "UTF-8"},
        {"<?xml version='0.0'?>", "UTF-8"},
        {"", "UTF-16"},
        {"\xef\xbb\xbf", "UTF-16BE"},
        {"<?xml version='1.0' encoding='utf-8'?>", "UTF-16"},
        {"<?xml version='1.0' encoding='utf-16'?>", "UTF-8"},
        {"<?xml version='1.0' encoding='windows-1252'?>", "WINDOWS-1252"}};
    const char *body = "<mujoco>\r\n<worldbody><body><joint name='épaule &amp; co'/><geom\r\n"
                       "size='1\r\n\t2 3' type='box'/></body></worldbody></mujoco>\r\n";
    for (int i = 0; i < GAIT_COUNT(ways); i++) {
        char *text = gait_format("%s%s", ways[i][0], body);
        gait_robot *robot = load(encoded(text, ways[i][1]));
        assert_near(link_of(robot, "épaule & co")->mass, 48000, 1e-6);
        gait_robot_destroy(robot);
        free(text);
    }
    assert_refused(encoded(body, "WINDOWS-1252"), "saved.xml:2:", "save the file as UTF-8");
}

static const char *repeated(const char *head, const char *open, const char *close, int count,
                            const char *tail)
{
    const char *path = scratch_path("many.xml");
    FILE *file = fopen(path, "w");
    fputs(head, file);
    for (int i = 0; i < 2 * count; i++)
        fputs(i < count ? open : close, file);
    fputs(tail, file);
    fclose(file);
    return path;
}

static void input_past_a_limit_is_refused(void **state)
{
    (void)state;
    const char *head = "<mujoco><worldbody>", *tail = "</worldbody></mujoco>", *place = "many.xml:";
    assert_refused(repeated(head, "<body>", "</body>", 20000, tail), place, "256 levels");
    assert_refused(repeated(head, "<body/>", "", 5000, tail), place, "4096 bodies");
    assert_refused(repeated(head, "<body><joint/></body>", "", 300, tail), place, "256 joints");
    assert_refused(repeated(head, "<geom size='1'/>", "", 5000, tail), place, "4096 shapes");
    assert_refused(repeated(head, "                ", "", 1 << 20, tail), place, "limit");
    assert_refused(scratch_file("many.xml", ""), place, "empty");
    assert_refused(scratch_file("many.xml", "solid leg"), place, "MJCF or URDF");
    assert_refused(scratch_file("many.xml", "<sdf/>"), place, "is not a robot");
    assert_refused(
        scratch_file("many.xml",
                     "<!DOCTYPE a [<!ENTITY e SYSTEM 'other.xml'>]><mujoco>&e;</mujoco>"),
        place, "entities");
}

static void a_saved_source_needs_no_files(void **state)
{
    (void)state;
    write_stl("gone.stl", true);
    gait_error error;
    gait_robot_source *source =
        gait_robot_source_read(mesh_robot("gone.urdf", "gone.stl", "1", 1), &error);
    assert_ok(source, error);
    gait_archive saved = {0};
    gait_robot_source_save(source, &saved);
    const char *const *files = gait_robot_source_files(source);
    assert_true(remove(files[0]) == 0 && remove(files[1]) == 0 && !files[2]);
    gait_robot_source_destroy(source);

    gait_archive reader = gait_archive_reader(&saved);
    source = gait_robot_source_load(&reader);
    assert_non_null(source);
    gait_robot *robot = gait_robot_prepare(source, NULL, &error);
    gait_robot_source_destroy(source);
    assert_ok(robot, error);
    assert_near(gait_shape_reach(robot, only_solid(robot), GAIT_ORIGIN, GAIT_Z_AXIS).z, 3, 1e-9);
    gait_robot_destroy(robot);

    reader = gait_archive_reader(&saved);
    reader.size -= 10;
    assert_null(gait_robot_source_load(&reader));
    gait_archive_free(&saved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mesh_format_keeps_its_axes_and_units),
        cmocka_unit_test(mesh_paths_are_found_as_people_write_them),
        cmocka_unit_test(an_assembly_collides_as_one_hull),
        cmocka_unit_test(a_mesh_gives_its_mass),
        cmocka_unit_test(a_simplified_hull_is_closed_convex_and_close),
        cmocka_unit_test(files_read_the_same_however_they_are_saved),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(a_saved_source_needs_no_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
