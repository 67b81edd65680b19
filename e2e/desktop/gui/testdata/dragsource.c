// A small window that offers the files named on its command line for dragging, as a file manager does.
#include <gtk/gtk.h>

static void supply(GtkWidget *widget, GdkDragContext *drag, GtkSelectionData *selection, guint info, guint time, gpointer uris) {
  gtk_selection_data_set_uris(selection, uris);
}

int main(int argc, char **argv) {
  gtk_init(NULL, NULL);
  gchar **uris = g_new0(gchar *, argc);
  for (int i = 1; i < argc; i++) {
    uris[i - 1] = g_filename_to_uri(argv[i], NULL, NULL);
  }

  GtkWidget *button = gtk_button_new_with_label("Files");
  gtk_drag_source_set(button, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(button);
  g_signal_connect(button, "drag-data-get", G_CALLBACK(supply), uris);
  g_signal_connect(button, "drag-end", G_CALLBACK(gtk_main_quit), NULL);

  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  gtk_window_set_title(GTK_WINDOW(window), "Drag source");
  gtk_window_set_default_size(GTK_WINDOW(window), 100, 100);
  gtk_window_move(GTK_WINDOW(window), 0, 0);
  gtk_window_set_keep_above(GTK_WINDOW(window), TRUE);
  gtk_container_add(GTK_CONTAINER(window), button);
  gtk_widget_show_all(window);
  gtk_main();
  return 0;
}
