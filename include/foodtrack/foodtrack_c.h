/* FoodTrack's C API (C99): the volume of a food that someone turns in front of a camera.
 *
 *   ft_pipeline* pipeline = NULL;
 *   ft_result* result = NULL;
 *   if (ft_pipeline_create(NULL, &pipeline) != FT_OK ||
 *       ft_pipeline_measure(pipeline, "lunch.mov", NULL, &result) != FT_OK) {
 *     puts(ft_last_error());
 *   } else if (ft_result_outcome(result) != FT_MEASURED) {
 *     puts(ft_result_message(result));
 *   } else {
 *     printf("%.0f mL\n", ft_result_volume_ml(result));
 *   }
 *   ft_result_destroy(result);
 *   ft_pipeline_destroy(pipeline);
 *
 * Errors    A function that can fail returns an ft_status, and ft_last_error() then says why. A
 *           handle that it should have made is NULL. Nothing throws, prints or exits.
 * Structs   Each begins with its size, and zero is the default of every other field:
 *               ft_known_sizes known = {.struct_size = sizeof known, .length_mm = 135};
 *           Set the size of a struct that a getter fills, too. A pointer to options may be NULL.
 * Memory    Arguments are borrowed for the call: the library copies what it keeps. Destroy each
 *           handle that a function stores through `out`, in any order; NULL is fine. Any other
 *           pointer is lent, until the handle that it came from is changed or destroyed.
 * Threads   Any number of threads may use a handle at once through const pointers. Through any
 *           other pointer, only one may.
 * Geometry  Camera axes are x right, y down and z forward. The centre of the first pixel is (0, 0).
 *           A pose is a rigid 4x4 matrix, row by row, named target_from_source. Strides are in
 *           bytes. An int32_t that reads as yes or no is nonzero for yes.
 * Growth    Later releases add functions, constants and fields at the ends of structs, and change
 *           nothing else. Expect statuses and outcomes that you do not know.
 */
#ifndef FOODTRACK_FOODTRACK_C_H_
#define FOODTRACK_FOODTRACK_C_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FT_API __attribute__((visibility("default")))

/* ---- Version and errors ---------------------------------------------------------------------- */

#define FT_VERSION_MAJOR 0
#define FT_VERSION_MINOR 1
#define FT_VERSION_PATCH 0
#define FT_VERSION_NUMBER (FT_VERSION_MAJOR * 10000 + FT_VERSION_MINOR * 100 + FT_VERSION_PATCH)

/** The version of the library that was loaded, as "0.1.0" and in the form of FT_VERSION_NUMBER. */
FT_API const char* ft_version(void);
FT_API int32_t ft_version_number(void);

/** Negative values are never ours: your stages may use them for errors of their own. */
typedef int32_t ft_status;
enum {
  FT_OK = 0,
  FT_ERROR_BAD_INPUT = 1,         /**< An argument, option or input file cannot be used. */
  FT_ERROR_MODEL_UNAVAILABLE = 2, /**< Weights are missing, damaged or cannot be downloaded. */
  FT_ERROR_WRITE_FAILED = 3,
  FT_ERROR_CANCELLED = 4,
  FT_ERROR_OUT_OF_MEMORY = 5,
  FT_ERROR_INTERNAL = 6 /**< A fault of the library or of a dependency. */
};

/** Such as "bad_input". Never NULL. */
FT_API const char* ft_status_name(ft_status status);

/** Why this thread's last failing call failed, until its next. Never NULL. */
FT_API const char* ft_last_error(void);

/** Sets this thread's last error and returns `status`, for a stage of yours to return in turn. */
FT_API ft_status ft_set_error(ft_status status, const char* message);

/** Called on the thread that called the library. `step` is for a person to read; `fraction` is the
 * share of it that is done, or NaN. Return nonzero to stop the call with FT_ERROR_CANCELLED. */
typedef int32_t (*ft_progress_callback)(const char* step, double fraction, void* user_data);

/** Called on the thread that called the library, with a line about an event in the clip. */
typedef void (*ft_log_callback)(const char* line, void* user_data);

/** Sets how many cores to keep busy, for the whole process. By default it is all of them. */
FT_API ft_status ft_set_thread_count(int32_t threads);

/* ---- Frames ---------------------------------------------------------------------------------- */

/** Eight bits to a sample, named in the order of their bytes. Alpha is ignored. */
typedef int32_t ft_pixel_format;
enum {
  FT_PIXEL_RGB = 0,
  FT_PIXEL_BGR = 1,
  FT_PIXEL_RGBA = 2,
  FT_PIXEL_BGRA = 3,
  FT_PIXEL_GREY = 4,
  FT_PIXEL_NV12 = 5, /**< A plane of Y, and one of interleaved Cb and Cr at half the size. */
  FT_PIXEL_NV21 = 6  /**< As NV12, with Cr first. */
};

typedef int32_t ft_yuv_matrix;
enum { FT_YUV_BT709 = 0, FT_YUV_BT601 = 1, FT_YUV_BT2020 = 2 };

typedef struct ft_image {
  size_t struct_size;
  int32_t width;
  int32_t height;
  const uint8_t* data; /**< The pixels, or their Y plane. */
  size_t stride;
  const uint8_t* chroma; /**< For NV12 and NV21, as are `matrix` and `full_range`. */
  size_t chroma_stride;
  ft_pixel_format format;
  ft_yuv_matrix matrix;
  int32_t full_range; /**< Y runs from 0 to 255, and not from 16 to 235. */
  int32_t reserved;   /**< Leave it, and every field of this name, zero. */
} ft_image;

/** A pinhole camera, in pixels of the picture that it comes with. */
typedef struct ft_camera {
  size_t struct_size;
  double focal_px[2];
  double centre_px[2];
  int32_t focal_is_guess; /**< The pose tracker then estimates it. */
  int32_t reserved;
} ft_camera;

typedef int32_t ft_depth_unit;
enum {
  FT_DEPTH_METERS = 0,
  FT_DEPTH_TRACKER = 1, /**< The units of the pose tracker's translations. */
  FT_DEPTH_RELATIVE = 2 /**< Right only up to a factor that differs from map to map. */
};

/** Depth along z, at a size of its own. It shares the optical centre and axes of its frame. */
typedef struct ft_depth {
  size_t struct_size;
  int32_t width;
  int32_t height;
  const float* data; /**< NaN where unknown. */
  size_t stride;
  const float* confidence; /**< From 0 to 1. NULL means 1 everywhere. */
  size_t confidence_stride;
  ft_depth_unit unit;
  int32_t reserved;
} ft_depth;

enum {
  FT_LABEL_BACKGROUND = 0, /**< The food is certainly not along this ray. */
  FT_LABEL_FOOD = 1,
  FT_LABEL_HAND = 2 /**< A hand, or anything else that may hide the food. */
};

/** A label for each pixel, at the size of the frame's image. */
typedef struct ft_mask {
  size_t struct_size;
  int32_t width;
  int32_t height;
  const uint8_t* data;
  size_t stride;
  int32_t is_interpolated; /**< Good enough to track within, but not to measure by. */
  int32_t reserved;
} ft_mask;

enum { FT_HAND_JOINTS = 21 };

typedef struct ft_hand {
  size_t struct_size;
  /** In MediaPipe's order. x and y are pixels; z is the distance behind the wrist, at x's scale. */
  float joints_px[FT_HAND_JOINTS][3];
  float confidence; /**< Up to 1. Zero stands for 1. */
  int32_t id;       /**< The same from frame to frame while the hand is followed. */
  int32_t reserved;
} ft_hand;

/** One moment of a recording. Everything in pixels refers to the image as it is stored. */
typedef struct ft_frame ft_frame;

/** Copies the image as RGB. Without a `camera`, that of a usual phone is taken as a guess. */
FT_API ft_status ft_frame_create(const ft_image* image, const ft_camera* camera, double time_s,
                                 ft_frame** out);
/** Cheap: the two share their pixels, which never change. */
FT_API ft_status ft_frame_copy(const ft_frame* frame, ft_frame** out);
FT_API void ft_frame_destroy(ft_frame* frame);

/** What makes the stored image upright: first the turns, then the mirror. */
FT_API ft_status ft_frame_set_orientation(ft_frame* frame, int32_t quarter_turns_clockwise,
                                          int32_t mirrored);
/** Camera 0, the default, is the one that measures. */
FT_API ft_status ft_frame_set_camera_id(ft_frame* frame, int32_t camera_id);
/** Its place in the recording, for stages that you call yourself. A run sets it. */
FT_API ft_status ft_frame_set_index(ft_frame* frame, int64_t index);
/** Replaces the image with another rendition of it, and rescales all else to that size. */
FT_API ft_status ft_frame_set_image(ft_frame* frame, const ft_image* image);
/** Applies the orientation to every picture, camera, pose and joint. A run does so by itself. */
FT_API ft_status ft_frame_make_upright(ft_frame* frame);

/* These parts are optional, and NULL removes one. A setter that fails changes nothing. */

/** Without a `camera`, the map shows the same field of view as the image. */
FT_API ft_status ft_frame_set_depth(ft_frame* frame, const ft_depth* depth,
                                    const ft_camera* camera);
FT_API ft_status ft_frame_set_mask(ft_frame* frame, const ft_mask* mask);
/** An array with a `count` of 0 says that there are no hands; NULL, that nobody has looked. */
FT_API ft_status ft_frame_set_hands(ft_frame* frame, const ft_hand* hands, size_t count);
/** The device's own pose, in metres. */
FT_API ft_status ft_frame_set_device_pose(ft_frame* frame, const double world_from_cam[16]);
/** The food's pose, in the tracker's units. It makes the frame a keyframe. */
FT_API ft_status ft_frame_set_object_pose(ft_frame* frame, const double cam_from_object[16]);

typedef struct ft_frame_info {
  size_t struct_size;
  int64_t index;
  double time_s;
  size_t hand_count;
  int32_t camera_id;
  int32_t quarter_turns_clockwise;
  int32_t mirrored;
  int32_t has_depth;
  int32_t has_mask;
  int32_t has_hands; /**< They were looked for, though `hand_count` may be 0. */
  int32_t has_device_pose;
  int32_t has_object_pose;
} ft_frame_info;

/* Getting a part that the frame lacks is an error. `camera` may be NULL. */
FT_API ft_status ft_frame_get_info(const ft_frame* frame, ft_frame_info* info);
FT_API ft_status ft_frame_get_image(const ft_frame* frame, ft_image* rgb, ft_camera* camera);
FT_API ft_status ft_frame_get_depth(const ft_frame* frame, ft_depth* depth, ft_camera* camera);
FT_API ft_status ft_frame_get_mask(const ft_frame* frame, ft_mask* mask);
FT_API ft_status ft_frame_get_hand(const ft_frame* frame, size_t index, ft_hand* hand);
FT_API ft_status ft_frame_get_device_pose(const ft_frame* frame, double world_from_cam[16]);
FT_API ft_status ft_frame_get_object_pose(const ft_frame* frame, double cam_from_object[16]);

/** A video file or a recording's folder, read one frame at a time. */
typedef struct ft_recording ft_recording;

FT_API ft_status ft_recording_open(const char* path, ft_recording** out);
/** Gives the next frame, upright. At the end it gives NULL, and returns FT_OK. */
FT_API ft_status ft_recording_next(ft_recording* recording, ft_frame** out);
FT_API void ft_recording_destroy(ft_recording* recording);

/* ---- Meshes ---------------------------------------------------------------------------------- */

typedef struct ft_mesh {
  size_t struct_size;
  const double* vertices; /**< x, y and z for each. */
  size_t vertex_count;
  const int32_t* triangles; /**< Three vertices for each, counter-clockwise from outside. */
  size_t triangle_count;
  const uint8_t* colors; /**< Red, green and blue for each vertex, or NULL. */
} ft_mesh;

/** Writes PLY, OBJ, STL or GLB, by the file's ending. */
FT_API ft_status ft_mesh_write(const ft_mesh* mesh, const char* path);

/** The volume of the repaired mesh, whose unit is that many metres. One that encloses nothing is
 * FT_ERROR_BAD_INPUT, and gives NaN. */
FT_API ft_status ft_mesh_volume_ml(const ft_mesh* mesh, double meters_per_unit, double* volume_ml);

typedef int32_t ft_repair_outcome;
enum {
  FT_REPAIR_OK = 1,
  FT_REPAIR_SHEET = 2,           /**< It encloses nothing: flat, doubled or too shallow. */
  FT_REPAIR_LOOSE_TRIANGLES = 3, /**< They do not join into a surface. */
  FT_REPAIR_UNREPAIRABLE = 4     /**< No solid was found that fits the surface. */
};

typedef struct ft_repair_info {
  size_t struct_size;
  const char* message; /**< Why it was refused, or "". */
  const char* method;  /**< The furthest step needed: "none", "filled", "united" or "wrapped". */
  double volume_ml;    /**< NaN if it was refused. */
  double added_area_fraction; /**< The share of the solid's surface that the input lacked. */
  ft_repair_outcome outcome;
  int32_t holes;
} ft_repair_info;

/** A solid made from any triangle soup, or the reason why there is none. */
typedef struct ft_repair ft_repair;

FT_API ft_status ft_repair_mesh(const ft_mesh* mesh, double meters_per_unit, ft_repair** out);
/** Reads PLY, OBJ, STL, OFF or GLB. */
FT_API ft_status ft_repair_file(const char* path, double meters_per_unit, ft_repair** out);
FT_API ft_status ft_repair_get_info(const ft_repair* repair, ft_repair_info* info);
/** Closed, and in the input's unit. Empty if it was refused. */
FT_API ft_status ft_repair_get_mesh(const ft_repair* repair, ft_mesh* mesh);
/** The whole report, as `foodtrack volume --json` prints it. */
FT_API const char* ft_repair_json(const ft_repair* repair);
FT_API void ft_repair_destroy(ft_repair* repair);

/* ---- Results --------------------------------------------------------------------------------- */

/** A readable recording that cannot be measured is no error: its result says why. */
typedef int32_t ft_outcome;
enum {
  FT_MEASURED = 1,
  FT_NO_TARGET = 2,
  FT_TOO_FEW_VIEWS = 3,
  FT_TRACKING_FAILED = 4,
  FT_NO_SCALE = 5
};

/** A list of items, one for each food. */
typedef struct ft_result ft_result;

/* For a NULL result, these give 0, NaN or NULL. */
FT_API ft_outcome ft_result_outcome(const ft_result* result);
/** The cause and what to do about it, or "" if it was measured. */
FT_API const char* ft_result_message(const ft_result* result);
/** Of the first food, whole. NaN unless it was measured. */
FT_API double ft_result_volume_ml(const ft_result* result);
/** Advice on how to film better. NULL past the last. */
FT_API const char* ft_result_hint(const ft_result* result, size_t index);
/** All of it, with timings and provenance, as `foodtrack measure --json` prints it. */
FT_API const char* ft_result_json(const ft_result* result);
FT_API void ft_result_destroy(ft_result* result);

typedef struct ft_result_info {
  size_t struct_size;
  size_t item_count; /**< 0 unless it was measured. */
  double focal_px;   /**< As it was given or estimated, or NaN. */
  int64_t frames_read;
  int64_t frames_dropped;
  int64_t frames_tracked;
} ft_result_info;

/** The real length of the pose tracker's unit, and the evidence for it. */
typedef struct ft_scale ft_scale;

/** One food. Its states share a frame and a scale; the first is the whole food. */
typedef struct ft_item {
  size_t struct_size;
  size_t state_count;
  const ft_scale* scale;
} ft_item;

/** A food while it kept one shape. */
typedef struct ft_state {
  size_t struct_size;
  double start_s;
  double end_s;
  double volume_ml;
  double volume_interval_ml[2]; /**< 95%, low and high. */
  double dimensions_mm[3];      /**< Along its principal axes, longest first. */
  double seen_fraction;         /**< The share of its surface that was observed. */
} ft_state;

FT_API ft_status ft_result_get_info(const ft_result* result, ft_result_info* info);
FT_API ft_status ft_result_get_item(const ft_result* result, size_t index, ft_item* item);
FT_API ft_status ft_result_get_state(const ft_result* result, size_t item, size_t index,
                                     ft_state* state);
/** Closed, coloured and in metres. */
FT_API ft_status ft_result_get_mesh(const ft_result* result, size_t item, size_t state,
                                    ft_mesh* mesh);

/* ---- Real size ------------------------------------------------------------------------------- */

/** One opinion about real size. */
typedef struct ft_evidence {
  size_t struct_size;
  const char* source; /**< Such as "known_length" or "sensor_depth". */
  double meters_per_unit;
  double sigma; /**< The standard deviation of its logarithm: 0.01 is about 1% of length. */
} ft_evidence;

typedef struct ft_scale_info {
  size_t struct_size;
  size_t evidence_count; /**< With none, the numbers are 0 and the source is "". */
  const char* source;    /**< That of the evidence with the most weight. */
  double meters_per_unit;
  double sigma;
  int32_t conflict; /**< The evidence disagrees beyond its doubt, so `sigma` was widened. */
  int32_t reserved;
} ft_scale_info;

FT_API ft_status ft_scale_create(ft_scale** out);
/** Weighs it with the evidence that is there, and tests them for conflict. */
FT_API ft_status ft_scale_add_evidence(ft_scale* scale, const ft_evidence* evidence);
FT_API ft_status ft_scale_get_info(const ft_scale* scale, ft_scale_info* info);
FT_API ft_status ft_scale_get_evidence(const ft_scale* scale, size_t index, ft_evidence* evidence);
FT_API void ft_scale_destroy(ft_scale* scale);

/** The size of one person's hand, as the library reads it from video. */
typedef struct ft_hand_profile {
  size_t struct_size;
  double hand_length_mm;
  double sigma;
  int32_t ruler; /**< The version of the method that read it. Store it with the others. */
  int32_t reserved;
} ft_hand_profile;

/** From a measurement that had a known length or sensor depth, and showed a gripping hand. */
FT_API ft_status ft_hand_profile_calibrate(const ft_result* result, ft_hand_profile* profile);
FT_API ft_status ft_hand_profile_read(const char* path, ft_hand_profile* profile);
FT_API ft_status ft_hand_profile_write(const ft_hand_profile* profile, const char* path);

/** What the user knows about size. Zero and NULL are unknown. */
typedef struct ft_known_sizes {
  size_t struct_size;
  double length_mm;                    /**< The longest straight distance across the food. */
  double hand_length_mm;               /**< From the wrist crease to the middle finger's tip. */
  const ft_hand_profile* hand_profile; /**< In place of `hand_length_mm`. */
} ft_known_sizes;

/* ---- Measuring ------------------------------------------------------------------------------- */

typedef int32_t ft_device;
enum { FT_DEVICE_CPU = 0, FT_DEVICE_CUDA = 1 };

typedef struct ft_model_options {
  size_t struct_size;
  const char* folder;      /**< Keep weights here, and not in the Hugging Face cache. */
  int32_t forbid_download; /**< Missing weights are then FT_ERROR_MODEL_UNAVAILABLE. */
  ft_device device;
  ft_progress_callback on_progress; /**< For downloads. */
  void* user_data;
  int64_t forbid_bf16; /**< Compute in fp32, as on a CPU without bf16. */
} ft_model_options;

/** What to measure, in pixels of the first upright frame. With neither, the thing in the hand. */
typedef struct ft_target {
  size_t struct_size;
  const double* point_px; /**< x and y. */
  const double* box_px;   /**< Left, top, right and bottom. */
} ft_target;

typedef struct ft_measure_options {
  size_t struct_size;
  const ft_known_sizes* known;
  const ft_target* target;
  double focal_px;          /**< Replaces the recording's own. */
  const char* debug_folder; /**< Saves masks, tracks and the mesh drawn over keyframes here. */
  /** For a camera: ft_run_push never waits, and drops a frame when the stages are too far behind.
   * The result then depends on timing. */
  int32_t live;
  int32_t reserved;
  ft_progress_callback on_progress;
  ft_log_callback on_log;
  void* user_data; /**< For both callbacks. It must last as long as the run. */
} ft_measure_options;

/** The stages and their networks. Load one, and share it between clips and threads. */
typedef struct ft_pipeline ft_pipeline;

/** With the default of every stage. Loads the networks, downloading weights on first use. */
FT_API ft_status ft_pipeline_create(const ft_model_options* options, ft_pipeline** out);
FT_API void ft_pipeline_destroy(ft_pipeline* pipeline);

/** Measures a video file or a recording's folder. */
FT_API ft_status ft_pipeline_measure(const ft_pipeline* pipeline, const char* path,
                                     const ft_measure_options* options, ft_result** out);

/** One clip, fed frame by frame. Its stages work on threads of its own, so an error of theirs may
 * come out of a later call. */
typedef struct ft_run ft_run;

/** How a clip is going, to show to the person who films it. */
typedef struct ft_guidance {
  size_t struct_size;
  double coverage;  /**< The share of the food's sides that have faced the camera, from 0 to 1. */
  const char* hint; /**< How to turn the food. It lasts until the next call on the run. */
  int64_t frames_dropped;
} ft_guidance;

FT_API ft_status ft_run_start(const ft_pipeline* pipeline, const ft_measure_options* options,
                              ft_run** out);
/** Takes frames in order of time. Unless the run is live, it waits while the stages are behind,
 * and equal frames give an equal result. */
FT_API ft_status ft_run_push(ft_run* run, const ft_frame* frame);
FT_API ft_status ft_run_get_guidance(ft_run* run, ft_guidance* guidance);
/** Ends the clip. Call it once. */
FT_API ft_status ft_run_finish(ft_run* run, ft_result** out);
/** Also abandons an unfinished run. No callback of the run is called after it returns. */
FT_API void ft_run_destroy(ft_run* run);

/* ---- What passes between stages -------------------------------------------------------------- */

/* Lists copy what they are given. For a NULL handle or an index past the end, the functions that
 * return no status give 0 or NULL. */

typedef struct ft_frame_list ft_frame_list;

FT_API ft_status ft_frame_list_create(ft_frame_list** out);
FT_API ft_status ft_frame_list_add(ft_frame_list* list, const ft_frame* frame);
FT_API size_t ft_frame_list_size(const ft_frame_list* list);
FT_API const ft_frame* ft_frame_list_at(const ft_frame_list* list, size_t index);
FT_API void ft_frame_list_destroy(ft_frame_list* list);

/** A place for the depth of each frame of a list. All are empty at first. */
typedef struct ft_depth_list ft_depth_list;

FT_API ft_status ft_depth_list_create(size_t size, ft_depth_list** out);
/** A NULL `depth` empties the place. Any other needs its `camera`. */
FT_API ft_status ft_depth_list_set(ft_depth_list* list, size_t index, const ft_depth* depth,
                                   const ft_camera* camera);
FT_API size_t ft_depth_list_size(const ft_depth_list* list);
/** For an empty place, `depth->data` is NULL. `camera` may be NULL. */
FT_API ft_status ft_depth_list_get(const ft_depth_list* list, size_t index, ft_depth* depth,
                                   ft_camera* camera);
FT_API void ft_depth_list_destroy(ft_depth_list* list);

/** The food's motion while it kept one shape, in a frame and a unit of the tracker's choice. */
typedef struct ft_trajectory ft_trajectory;

typedef struct ft_trajectory_info {
  size_t struct_size;
  int64_t tracked_frames; /**< Keyframes and the frames between them. */
  double focal_factor;    /**< The estimated focal length over the given one. Zero stands for 1. */
  int32_t lost_a_part;    /**< It is the food of the state before, in its frame, less a part. */
  int32_t reserved;
} ft_trajectory_info;

/** A feature on the food's surface. */
typedef struct ft_point {
  size_t struct_size;
  double position[3];
  size_t sighting_count;
} ft_point;

typedef struct ft_sighting {
  size_t struct_size;
  size_t keyframe; /**< Its place among the trajectory's keyframes. */
  double pixel[2];
} ft_sighting;

/** The keyframes are in order of time, each with a mask and an object pose. `info` may be NULL. */
FT_API ft_status ft_trajectory_create(const ft_frame_list* keyframes,
                                      const ft_trajectory_info* info, ft_trajectory** out);
/** `sightings` is an array of `point->sighting_count`. */
FT_API ft_status ft_trajectory_add_point(ft_trajectory* trajectory, const ft_point* point,
                                         const ft_sighting* sightings);
FT_API const ft_frame_list* ft_trajectory_keyframes(const ft_trajectory* trajectory);
FT_API size_t ft_trajectory_point_count(const ft_trajectory* trajectory);
FT_API ft_status ft_trajectory_get_info(const ft_trajectory* trajectory, ft_trajectory_info* info);
FT_API ft_status ft_trajectory_get_point(const ft_trajectory* trajectory, size_t index,
                                         ft_point* point);
FT_API ft_status ft_trajectory_get_sighting(const ft_trajectory* trajectory, size_t point,
                                            size_t index, ft_sighting* sighting);
FT_API void ft_trajectory_destroy(ft_trajectory* trajectory);

typedef struct ft_trajectory_list ft_trajectory_list;

FT_API ft_status ft_trajectory_list_create(ft_trajectory_list** out);
FT_API ft_status ft_trajectory_list_add(ft_trajectory_list* list, const ft_trajectory* trajectory);
FT_API size_t ft_trajectory_list_size(const ft_trajectory_list* list);
FT_API const ft_trajectory* ft_trajectory_list_at(const ft_trajectory_list* list, size_t index);
FT_API void ft_trajectory_list_destroy(ft_trajectory_list* list);

/** A mesh in a trajectory's frame and unit, empty if the views enclose nothing. */
typedef struct ft_surface ft_surface;

typedef struct ft_surface_info {
  size_t struct_size;
  double seen_fraction; /**< The share of its area that some keyframe shows. */
  double volume_sigma;  /**< The standard deviation of its volume's logarithm, from shape alone. */
  double outline_error; /**< From the masks' outlines to its own, over the food's radius. */
} ft_surface_info;

FT_API ft_status ft_surface_create(ft_surface** out);
FT_API ft_status ft_surface_set(ft_surface* surface, const ft_mesh* mesh,
                                const ft_surface_info* info);
/** Either of `mesh` and `info` may be NULL. */
FT_API ft_status ft_surface_get(const ft_surface* surface, ft_mesh* mesh, ft_surface_info* info);
FT_API void ft_surface_destroy(ft_surface* surface);

/* ---- Stages ---------------------------------------------------------------------------------- */

/* Each kind of stage has a built-in one, functions that call it alone, and a table of callbacks
 * that replaces it. A callback takes what the function of the same name does, so your stage can
 * hand its work on to a built-in one. A function replaces the contents of the handle that it fills.
 *
 * Callbacks may run on any thread, and those of different clips at once; those of one clip's `run`
 * never overlap. What they are passed lasts until they return. One that returns anything but FT_OK
 * fails the call that needed it with that same status, and with any error that it set.
 *
 * In every table:
 *   start    May be NULL. Sets `*run` to the state of one clip. It is `user_data` until then.
 *   stop     May be NULL. Called once for each clip that started, finished or not.
 *   destroy  May be NULL. Called once, when no handle, pipeline or run uses the stage any more;
 *            never if the stage could not be created.
 */

typedef struct ft_stage ft_stage;
FT_API void ft_stage_destroy(ft_stage* stage);

/** One clip in one stage. After it is finished, or the stage has failed, only destroy it. */
typedef struct ft_stage_run ft_stage_run;
FT_API void ft_stage_run_destroy(ft_stage_run* run);

/** The places of a pipeline, in the order that data flows through them. */
typedef int32_t ft_role;
enum {
  FT_ROLE_HAND_DETECTOR = 1,  /**< Optional. */
  FT_ROLE_SEGMENTER = 2,      /**< Optional if frames bring masks. */
  FT_ROLE_SUPER_RESOLVER = 3, /**< Optional, and empty by default. */
  FT_ROLE_UNPOSED_DEPTH = 4,  /**< An optional depth estimator that sets each frame's depth. */
  FT_ROLE_POSE_TRACKER = 5,
  FT_ROLE_POSED_DEPTH = 6, /**< An optional depth estimator for the keyframes. */
  FT_ROLE_RECONSTRUCTOR = 7,
  FT_ROLE_SCALER = 8
};

/** With no stages, and no networks to load. */
FT_API ft_status ft_pipeline_create_empty(ft_pipeline** out);
/** NULL empties the place. Runs that have started keep the stages that they had. */
FT_API ft_status ft_pipeline_set_stage(ft_pipeline* pipeline, ft_role role, const ft_stage* stage);
/** Gives a handle of your own that shares the stage, or NULL for an empty place. */
FT_API ft_status ft_pipeline_get_stage(const ft_pipeline* pipeline, ft_role role, ft_stage** out);

/* Hand detector: takes upright frames in order of time, and sets their hands. */

typedef struct ft_hand_detector_callbacks {
  size_t struct_size;
  void* user_data;
  void (*destroy)(void* user_data);
  ft_status (*start)(void* user_data, void** run);
  void (*stop)(void* run);
  ft_status (*push)(void* run, ft_frame* frame);
} ft_hand_detector_callbacks;

FT_API ft_status ft_hand_detector_create(const ft_model_options* options, ft_stage** out);
FT_API ft_status ft_hand_detector_create_custom(const ft_hand_detector_callbacks* callbacks,
                                                ft_stage** out);
FT_API ft_status ft_hand_detector_start(const ft_stage* stage, ft_stage_run** out);
FT_API ft_status ft_hand_detector_push(ft_stage_run* run, ft_frame* frame);

/* Segmenter: takes upright frames in order of time, and gives each back once in `done`, in order,
 * but perhaps from a later call. A frame comes back with a mask if the food is in sight. */

typedef struct ft_segmenter_callbacks {
  size_t struct_size;
  void* user_data;
  void (*destroy)(void* user_data);
  ft_status (*start)(void* user_data, const ft_target* target, void** run);
  void (*stop)(void* run);
  ft_status (*push)(void* run, ft_frame* frame, ft_frame_list* done);
  ft_status (*finish)(void* run, ft_frame_list* done); /**< NULL if it holds no frames back. */
} ft_segmenter_callbacks;

FT_API ft_status ft_segmenter_create(const ft_model_options* options, ft_stage** out);
FT_API ft_status ft_segmenter_create_custom(const ft_segmenter_callbacks* callbacks,
                                            ft_stage** out);
FT_API ft_status ft_segmenter_start(const ft_stage* stage, const ft_target* target,
                                    ft_stage_run** out);
FT_API ft_status ft_segmenter_push(ft_stage_run* run, const ft_frame* frame, ft_frame_list* done);
FT_API ft_status ft_segmenter_finish(ft_stage_run* run, ft_frame_list* done);

/* Super-resolver: takes crops of the food, and gives them back as a segmenter does, sharpened with
 * ft_frame_set_image. There is no built-in one. */

typedef struct ft_super_resolver_callbacks {
  size_t struct_size;
  void* user_data;
  void (*destroy)(void* user_data);
  ft_status (*start)(void* user_data, void** run);
  void (*stop)(void* run);
  ft_status (*push)(void* run, ft_frame* frame, ft_frame_list* done);
  ft_status (*finish)(void* run, ft_frame_list* done); /**< NULL if it holds no frames back. */
} ft_super_resolver_callbacks;

FT_API ft_status ft_super_resolver_create_custom(const ft_super_resolver_callbacks* callbacks,
                                                 ft_stage** out);
FT_API ft_status ft_super_resolver_start(const ft_stage* stage, ft_stage_run** out);
FT_API ft_status ft_super_resolver_push(ft_stage_run* run, const ft_frame* frame,
                                        ft_frame_list* done);
FT_API ft_status ft_super_resolver_finish(ft_stage_run* run, ft_frame_list* done);

/* Depth estimator: gives depth for those of a window of masked frames that it can. A callback's
 * `depths` has a place for each. */

typedef struct ft_depth_estimator_callbacks {
  size_t struct_size;
  void* user_data;
  void (*destroy)(void* user_data);
  ft_status (*estimate)(void* user_data, const ft_frame_list* window, ft_depth_list* depths);
} ft_depth_estimator_callbacks;

/** The depth that came with each frame, kept only where it can be trusted to lie on the food. */
FT_API ft_status ft_depth_estimator_create_sensor(ft_stage** out);
/** Multi-view stereo between posed keyframes, in the tracker's units. */
FT_API ft_status ft_depth_estimator_create_stereo(ft_stage** out);
FT_API ft_status ft_depth_estimator_create_custom(const ft_depth_estimator_callbacks* callbacks,
                                                  ft_stage** out);
FT_API ft_status ft_depth_estimator_estimate(const ft_stage* stage, const ft_frame_list* window,
                                             ft_depth_list* depths);

/* Pose tracker: takes masked frames in order of time, and finishes with a trajectory for each state
 * of the shape. Its sights serve only for guidance: x, y and z of each direction along which the
 * camera has looked at the food, in the latest camera's axes. They last until the next call. */

typedef struct ft_pose_tracker_callbacks {
  size_t struct_size;
  void* user_data;
  void (*destroy)(void* user_data);
  ft_status (*start)(void* user_data, void** run);
  void (*stop)(void* run);
  ft_status (*push)(void* run, const ft_frame* frame);
  ft_status (*finish)(void* run, ft_trajectory_list* states);
  ft_status (*get_sights)(void* run, const double** sights, size_t* count); /**< May be NULL. */
} ft_pose_tracker_callbacks;

FT_API ft_status ft_pose_tracker_create(ft_stage** out);
FT_API ft_status ft_pose_tracker_create_custom(const ft_pose_tracker_callbacks* callbacks,
                                               ft_stage** out);
FT_API ft_status ft_pose_tracker_start(const ft_stage* stage, ft_stage_run** out);
FT_API ft_status ft_pose_tracker_push(ft_stage_run* run, const ft_frame* frame);
FT_API ft_status ft_pose_tracker_finish(ft_stage_run* run, ft_trajectory_list* states);
FT_API ft_status ft_pose_tracker_get_sights(ft_stage_run* run, const double** sights,
                                            size_t* count);

/* Reconstructor: builds a surface from posed views. `depths` is NULL, or has a place for each
 * keyframe. */

typedef struct ft_reconstructor_callbacks {
  size_t struct_size;
  void* user_data;
  void (*destroy)(void* user_data);
  ft_status (*reconstruct)(void* user_data, const ft_trajectory* trajectory,
                           const ft_depth_list* depths, ft_surface* surface);
} ft_reconstructor_callbacks;

FT_API ft_status ft_reconstructor_create(ft_stage** out);
FT_API ft_status ft_reconstructor_create_custom(const ft_reconstructor_callbacks* callbacks,
                                                ft_stage** out);
FT_API ft_status ft_reconstructor_reconstruct(const ft_stage* stage,
                                              const ft_trajectory* trajectory,
                                              const ft_depth_list* depths, ft_surface* surface);

/* Scaler: gives the evidence, if any, for the length of the tracker's unit. `mesh` is closed. */

typedef struct ft_scaler_callbacks {
  size_t struct_size;
  void* user_data;
  void (*destroy)(void* user_data);
  ft_status (*estimate)(void* user_data, const ft_trajectory* trajectory, const ft_mesh* mesh,
                        const ft_known_sizes* known, ft_scale* scale);
} ft_scaler_callbacks;

FT_API ft_status ft_scaler_create(ft_stage** out);
FT_API ft_status ft_scaler_create_custom(const ft_scaler_callbacks* callbacks, ft_stage** out);
FT_API ft_status ft_scaler_estimate(const ft_stage* stage, const ft_trajectory* trajectory,
                                    const ft_mesh* mesh, const ft_known_sizes* known,
                                    ft_scale* scale);

#ifdef __cplusplus
}
#endif

#endif /* FOODTRACK_FOODTRACK_C_H_ */
