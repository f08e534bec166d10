#include "viewer/draw/gl.h"

#include <assert.h>

gait_rect gait_screen_area(const gait_screen *screen)
{
    return (gait_rect){0, 0, screen->width / screen->scale, screen->height / screen->scale};
}

void gait_screen_use(const gait_screen *screen, gait_rect area)
{
    const int left = (int)lround(area.x * screen->scale);
    const int top = (int)lround(area.y * screen->scale);
    const int right = (int)lround((area.x + fmax(area.width, 0)) * screen->scale);
    const int bottom = (int)lround((area.y + fmax(area.height, 0)) * screen->scale);
    glBindFramebuffer(GL_FRAMEBUFFER, screen->framebuffer);
    glViewport(0, 0, screen->width, screen->height);
    glEnable(GL_SCISSOR_TEST);
    glScissor(left, screen->height - bottom, right - left, bottom - top);
}

static GLuint attach_texture(const gait_target *target, GLenum attachment)
{
    const bool depth = attachment == GL_DEPTH_ATTACHMENT;
    const GLenum format = depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
    const GLenum kind = target->samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(kind, texture);
    if (target->samples > 1) {
        glTexImage2DMultisample(kind, target->samples, format, target->width, target->height,
                                GL_TRUE);
    } else {
        glTexImage2D(kind, 0, (GLint)format, target->width, target->height, 0,
                     depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        if (depth)
            glTexParameteri(kind, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    }
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, kind, texture, 0);
    return texture;
}

void gait_target_fit(gait_target *target, int width, int height, int samples)
{
    if (target->width == width && target->height == height && target->samples == samples)
        return;
    gait_target_free(target);
    *target = (gait_target){.width = width, .height = height, .samples = samples};
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    target->colour = attach_texture(target, GL_COLOR_ATTACHMENT0);
    target->depth = attach_texture(target, GL_DEPTH_ATTACHMENT);
}

void gait_target_free(gait_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->colour);
    glDeleteTextures(1, &target->depth);
    *target = (gait_target){0};
}

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){"#version 330 core\n", source}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gait_program_create(const char *vertex, const char *fragment)
{
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    assert(linked);
    return program;
}

GLuint gait_filter_create(const char *fragment)
{
    return gait_program_create("out vec2 uv;\n"
                               "void main() {\n"
                               "    uv = vec2((gl_VertexID & 1) * 2, gl_VertexID & 2);\n"
                               "    gl_Position = vec4(2 * uv - 1, 0, 1);\n"
                               "}\n",
                               fragment);
}

void gait_filter_run(void)
{
    GLuint no_attributes = 0; // a core context refuses to draw without a vertex array
    glGenVertexArrays(1, &no_attributes);
    glBindVertexArray(no_attributes);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDeleteVertexArrays(1, &no_attributes);
}

void gait_uniform_number(GLuint program, const char *name, double value)
{
    glUniform1f(glGetUniformLocation(program, name), (float)value);
}

void gait_uniform_vector(GLuint program, const char *name, gait_vec3 value)
{
    glUniform3f(glGetUniformLocation(program, name), (float)value.x, (float)value.y,
                (float)value.z);
}

void gait_uniform_colour(GLuint program, const char *name, gait_colour value)
{
    glUniform4f(glGetUniformLocation(program, name), (float)value.r, (float)value.g, (float)value.b,
                (float)value.a);
}

void gait_matrix_set_row(gait_matrix *matrix, int row, gait_vec3 factors, double constant)
{
    matrix->rows[row][0] = (float)factors.x;
    matrix->rows[row][1] = (float)factors.y;
    matrix->rows[row][2] = (float)factors.z;
    matrix->rows[row][3] = (float)constant;
}

gait_matrix gait_matrix_of_pose(gait_pose pose)
{
    gait_matrix matrix = {.rows[3][3] = 1};
    gait_matrix_set_row(&matrix, 0, gait_unrotate(pose.rotation, GAIT_X_AXIS), pose.position.x);
    gait_matrix_set_row(&matrix, 1, gait_unrotate(pose.rotation, GAIT_Y_AXIS), pose.position.y);
    gait_matrix_set_row(&matrix, 2, gait_unrotate(pose.rotation, GAIT_Z_AXIS), pose.position.z);
    return matrix;
}

void gait_uniform_matrix(GLuint program, const char *name, const gait_matrix *value)
{
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_TRUE, &value->rows[0][0]);
}

gait_vertices gait_vertices_create(const int *widths)
{
    gait_vertices vertices = {0};
    for (int i = 0; widths[i]; i++)
        vertices.stride += widths[i] * (GLsizei)sizeof(float);
    glGenVertexArrays(1, &vertices.array);
    glGenBuffers(1, &vertices.buffer);
    glBindVertexArray(vertices.array);
    glBindBuffer(GL_ARRAY_BUFFER, vertices.buffer);
    size_t offset = 0;
    for (GLuint i = 0; widths[i]; i++) {
        glEnableVertexAttribArray(i);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
        glVertexAttribPointer(i, widths[i], GL_FLOAT, GL_FALSE, vertices.stride, (void *)offset);
        offset += (size_t)widths[i] * sizeof(float);
    }
    return vertices;
}

void gait_vertices_free(gait_vertices *vertices)
{
    glDeleteVertexArrays(1, &vertices->array);
    glDeleteBuffers(1, &vertices->buffer);
}

void gait_vertices_stream(const gait_vertices *vertices, const void *data, int count)
{
    glBindVertexArray(vertices->array);
    glBindBuffer(GL_ARRAY_BUFFER, vertices->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)count * vertices->stride, data, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, count);
}
