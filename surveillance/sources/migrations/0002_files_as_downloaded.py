import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="import",
            name="companion_names",
            field=models.JSONField(default=list, help_text="The file's other data sets."),
        ),
        migrations.AddField(
            model_name="release",
            name="relative",
            field=models.BooleanField(
                default=False,
                help_text="It came on a scale of its download's own, and was stitched on.",
            ),
        ),
        migrations.DeleteModel(name="Overwritten"),
        migrations.CreateModel(
            name="Overwritten",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("dataset", models.CharField(max_length=30)),
                ("rows", models.BinaryField(help_text="Parquet")),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sources.import",
                    ),
                ),
            ],
        ),
    ]
